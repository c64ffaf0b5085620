"""Play the game, and see pictures of it."""

from typing import Annotated

from pydantic import Field

from idpcs.interfaces.methods.table import Caller, method
from idpcs.operations.scenario import Step, starting_at
from idpcs.workflow.consent import Answer
from idpcs.workflow.review import View

Seconds = Annotated[float, Field(gt=0, le=3600)]
Steps = Annotated[list[Step], Field(min_length=1, max_length=1000)]


@method("play.run")
def run(caller: Caller, path: str, change: str = "", unsandboxed: Answer = False) -> View:
    return caller.sidecar.playing.run(path, caller.find(change) if change else None, unsandboxed=unsandboxed)


@method("play.explore")
def explore(
    caller: Caller,
    scene: str = "",
    seed: int = 1,
    seconds: Seconds = 120,
    change: str = "",
    unsandboxed: Answer = False,
) -> View:
    tried = caller.find(change) if change else None
    return caller.sidecar.playing.explore(starting_at(scene, seed), seconds, tried, unsandboxed=unsandboxed)


@method("play.record")
def record(caller: Caller, scene: str = "", seed: int = 1) -> View:
    return caller.sidecar.playing.record(starting_at(scene, seed))


@method("play.start")
def start(
    caller: Caller,
    scene: str = "",
    seed: int = 1,
    user_files: dict[str, str] | None = None,
    change: str = "",
    picture: bool = True,
    unsandboxed: Answer = False,
) -> View:
    playing, tried = caller.sidecar.playing, caller.find(change) if change else None
    beginning = starting_at(scene, seed, user_files)
    session = playing.start(beginning, tried, pictures=picture, unsandboxed=unsandboxed)
    return playing.sessions.step(session, [], [], "", picture=picture)


@method("play.step", audited=False)
def step(
    caller: Caller, session: str, steps: Steps, watch: list[str] | None = None, picture: bool = True
) -> View:
    return caller.sidecar.playing.sessions.step(session, steps, watch or [], "", picture=picture)


@method("play.look", audited=False)
def look(
    caller: Caller, session: str, node: str = "", watch: list[str] | None = None, picture: bool = True
) -> View:
    return caller.sidecar.playing.sessions.step(session, [], watch or [], node, picture=picture)


@method("play.stop")
def stop(caller: Caller, session: str) -> View:
    return caller.sidecar.playing.sessions.stop(session)


@method("play.inspect", audited=False)
def inspect(caller: Caller, node: str = "/root", picture: bool = True) -> View:
    return caller.sidecar.playing.inspect_live(node, picture=picture)


@method("change.pictures", audited=False)
def pictures(caller: Caller, id: str) -> View:
    return caller.sidecar.playing.pictures.of(caller.find(id))
