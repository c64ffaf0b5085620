"""Reading from a live, headless editor: one node, and a whole tree of 5,000."""

import functools
import random
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from mcp import Client

from tests.benchmarks.speed.figures import MCP, WEBSOCKET
from tests.benchmarks.speed.peers import free_ports, install_addon, offline_environment
from tests.support.agents import McpAgent, mcp_agent
from tests.support.client import connected
from tests.support.reading import Tools, many_nodes
from tests.support.user import User
from tests.support.venues import ARCADE
from tests.support.windowed import running, wait_for

NODE, TREE = "Read a node", "Read a tree of 5,000 nodes"
BARE = "A request that the MCP library answers alone"
_NODES = 5000
_SCENE = "res://many.tscn"
_PAUSE_SECONDS = 0.05
"""Each pause is up to twice this. Equal ones would meet the same moment of the editor's frame every time."""
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def _with_large_scene(folder):
    user = User(folder, ARCADE)
    user.write("many.tscn", many_nodes(_NODES))
    return user


def _headless_editor(user, environment):
    command = [shutil.which("godot"), "--headless", "--editor", "--lsp-port", "0", "--dap-port", "0", _SCENE]
    return running(command, cwd=user.project, env=environment, **_QUIET)


def _rounds(figures, pause):
    chance = random.Random(0)
    for number in figures.rounds(6, times=10):
        time.sleep(pause * chance.uniform(1, 2))
        yield number


def _time(figures, way, node, tree, source=""):
    for work, read, expected in ((NODE, node, "2500"), (TREE, tree, f"N{_NODES - 1}")):
        for pace, pause in (("", _PAUSE_SECONDS), (", back to back", 0)):
            for _ in _rounds(figures, pause):
                with figures.timed(work + pace, way):
                    told = read()
                assert expected in told and source in told, told[:500]


def _time_ours(user, figures):
    user.run("init", "--no-blender")
    with ExitStack() as stack:
        stack.callback(user.stop)
        stack.enter_context(_headless_editor(user, user.env | {"IDPCS_CONNECT": "1"}))
        tools = Tools(stack.enter_context(connected(user)).call)
        wait_for(lambda: _SCENE in tools.read_state(what=["editor"]), "the editor")
        # The stage warms up when an editor joins, and this waits for it.
        tools.read_scene(scenes=["main.tscn"], nodes=["."], full=True)
        agent = stack.enter_context(mcp_agent(user))
        for way, read in ((WEBSOCKET, tools.read_scene), (MCP, functools.partial(agent.call, "read_scene"))):
            node = functools.partial(read, scenes=[_SCENE], nodes=["N2500"])
            tree = functools.partial(read, scenes=[_SCENE], page_size=1_000_000)
            _time(figures, way, node, tree, source='from="the editor')
        for _ in _rounds(figures, _PAUSE_SECONDS):
            with figures.timed(BARE, MCP):
                agent.ask("list_resource_templates")


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


def _time_peer(user, figures, peers):
    """Its add-on works only with a server on HTTP."""
    http, websocket = ports = free_ports()
    install_addon(peers.addon, user, ports)
    environment = offline_environment(user)
    serve = ["--transport", "streamable-http", "--port", http, "--ws-port", websocket]
    with ExitStack() as stack:
        stack.enter_context(running([peers.godot_ai[peers.addons_server], *serve], env=environment, **_QUIET))
        wait_for(lambda: _is_listening(http), "the peer's server")
        stack.enter_context(_headless_editor(user, environment))
        portal = stack.enter_context(start_blocking_portal())
        client = Client(f"http://127.0.0.1:{http}/mcp")
        agent = McpAgent(portal, stack.enter_context(portal.wrap_async_context_manager(client)))
        wait_for(lambda: not agent.start("node_get_properties", path="/Many").result().is_error, "its editor")
        node = functools.partial(agent.call, "node_get_properties", path="/Many/N2500")
        tree = functools.partial(agent.call, "scene_get_hierarchy", limit=_NODES)
        _time(figures, peers.addons_server, node, tree)


def measure(subject, figures, peers):
    _time_ours(_with_large_scene(subject.folder / "reading"), figures)
    if peers.addon:
        _time_peer(_with_large_scene(subject.folder / "peer's reading"), figures, peers)
