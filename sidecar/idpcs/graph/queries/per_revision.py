"""Keeps what was derived from a graph until the graph changes."""

import functools
import weakref
from collections.abc import Callable
from typing import TypeVar

from idpcs.graph.project_graph import ProjectGraph

T = TypeVar("T")


def per_revision(derive: Callable[[ProjectGraph], T]) -> Callable[[ProjectGraph], T]:
    kept: weakref.WeakKeyDictionary[ProjectGraph, tuple[int, T]] = weakref.WeakKeyDictionary()

    @functools.wraps(derive)
    def current(graph: ProjectGraph) -> T:
        revision = graph.revision
        if (known := kept.get(graph)) is None or known[0] != revision:
            known = kept[graph] = revision, derive(graph)
        return known[1]

    return current
