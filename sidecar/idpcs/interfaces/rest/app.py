"""Turns an HTTP request into a call of the method table."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError
from starlette.exceptions import HTTPException

import idpcs
from idpcs.interfaces.client import error_object
from idpcs.interfaces.gate import Gate, TurnedAwayError
from idpcs.interfaces.limits import read_message, require_size
from idpcs.interfaces.methods.table import METHODS, Caller
from idpcs.interfaces.rest.description import CURRENT, arguments_of, components, operation_of
from idpcs.interfaces.rest.routes import PREFIX, ROUTES, Route
from idpcs.planner.tool_schema import list_mistakes
from idpcs.records.errors import IdpcsError, InputError

_STATUSES = {
    "input": 422,
    "forbidden": 403,
    "busy": 429,
    "setup": 503,
    "engine": 503,
    "model": 503,
    "error": 500,
}


class _UnfitError(InputError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def build_app(gate: Gate, project: str) -> FastAPI:
    app = FastAPI(title="IDPCS", version=idpcs.__version__, openapi_url=None, redirect_slashes=False)
    for route in ROUTES:
        app.add_api_route(
            PREFIX + route.path,
            _handler(route, gate, project),
            methods=[route.verb],
            status_code=route.status,
            summary=route.summary,
            tags=[route.path.split("/")[1]],
            operation_id=re.sub(r"(\W|{\w+})+", "_", route.verb.lower() + route.path).strip("_"),
            openapi_extra=operation_of(route, project),
        )
    description = app.openapi() | {"components": components()}

    @app.get("/openapi.json")
    def describe(request: Request) -> Response:
        """Needs no token, so that tools can fetch it. It holds nothing of the project."""
        gate.require_local(request.headers.getlist)
        return _json(HTTPStatus.OK, description)

    @app.exception_handler(IdpcsError)
    def refuse(request: Request, error: IdpcsError) -> Response:
        usual = _STATUSES.get(error.kind, HTTPStatus.CONFLICT)
        status = error.status if isinstance(error, TurnedAwayError | _UnfitError) else usual
        challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
        return _json(status, {"error": error_object(error)}, challenge)

    @app.exception_handler(HTTPException)
    def miss(request: Request, error: HTTPException) -> Response:
        cause = InputError(f"{error.detail}. /openapi.json lists the routes.")
        return _json(error.status_code, {"error": error_object(cause)}, error.headers)

    return app


def _handler(route: Route, gate: Gate, project: str) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        caller = gate.admit(request.headers.getlist, "REST", usual_key="")
        named = dict(request.path_params)
        asked_project = named.pop("project_id", CURRENT)
        parameters: dict[str, Any] = {"id": named.popitem()[1]} if named else {}
        if caller.role in METHODS[route.method].roles:  # Else the table refuses it, whatever it holds.
            try:
                if asked_project not in (CURRENT, project):
                    raise _UnfitError(
                        HTTPStatus.NOT_FOUND, f"This sidecar serves the project {project} alone."
                    )
                parameters |= await _arguments(route, request)
            except InputError as error:
                caller.record_refusal(route.method, parameters, error)
                raise
        return _json(route.status, await run_in_threadpool(_call, caller, route.method, parameters))

    return handle


def _call(caller: Caller, method: str, parameters: dict[str, Any]) -> object:
    try:
        return caller.call(method, parameters)
    except InputError as error:
        try:
            if "id" in parameters:
                caller.sidecar.book.find(parameters["id"])
        except InputError:
            raise _UnfitError(HTTPStatus.NOT_FOUND, str(error)) from error
        raise


async def _arguments(route: Route, request: Request) -> dict[str, Any]:
    model = arguments_of(route.method)
    try:
        if route.verb == "GET":
            query = request.query_params
            if len(query) < len(query.multi_items()):
                raise InputError("A query parameter is given twice.")
            return model.model_validate(dict(query)).model_dump(exclude_unset=True)
        given = read_message(await _body(request) or b"{}")
        if not isinstance(given, dict):
            raise InputError("The body must be a JSON object.")
        # The method reads a plan itself, as it reads a plan file.
        plain = given | {"plan": None} if isinstance(given.get("plan"), dict) else given
        model.model_validate_json(json.dumps(plain), strict=True)
        return given
    except _UnfitError:
        raise
    except (InputError, ValidationError) as error:
        cause = list_mistakes(error, model) if isinstance(error, ValidationError) else str(error)
        raise _UnfitError(HTTPStatus.BAD_REQUEST, cause) from error


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        require_size(int(request.headers.get("Content-Length", 0)))
        async for part in request.stream():
            body += part
            require_size(len(body))
    except InputError as error:
        raise _UnfitError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error)) from error
    return bytes(body)


def _json(status: int, content: object, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")
