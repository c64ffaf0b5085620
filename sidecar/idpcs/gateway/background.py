"""Runs requests where a cancel can cut them off."""

import asyncio
import concurrent.futures
import functools
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from idpcs.system.cancel import Cancellation

_POLL_SECONDS = 0.05

Result = TypeVar("Result")


def run_cancellable(work: Coroutine[Any, Any, Result], cancellation: Cancellation) -> Result:
    """A cancel closes the connection, so that the provider stops generating and billing."""
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        while concurrent.futures.wait([future], _POLL_SECONDS).not_done:
            cancellation.check()
        return future.result()
    finally:
        future.cancel()


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all requests, as litellm keeps its connections by loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-requests", daemon=True).start()
    return loop
