"""Tells which of the files that a change deletes and adds are one file, moved."""

import posixpath
import re
from collections.abc import Callable, Hashable

from idpcs.system.files import Contents
from idpcs.system.project import COMPANIONS

_UID = re.compile(rb"uid://\w+")
_QUOTED = re.compile(rb""""[^"\n]*"|'[^'\n]*'""")
_LEAST_SHARED = 0.5

Sign = Callable[[str, Contents], Hashable]


def find_moves(before: Contents, after: Contents) -> dict[str, str]:
    """The new path of each moved file, by its old one."""
    gone = {path for path in after if after[path] is None and before[path] is not None}
    come = {path for path in after if after[path] is not None and before[path] is None}
    olds, news = (sorted(path for path in side if not path.endswith(COMPANIONS)) for side in (gone, come))
    moves: dict[str, str] = {}
    for sign in (_uid, _name_and_bytes, _bytes, _without_strings, _name, _suffix):
        waiting: dict[Hashable, list[str]] = {}
        for new in news:
            waiting.setdefault((_suffix(new, after), sign(new, after)), []).append(new)
        for old in olds:
            key = sign(old, before)
            twins = waiting.get((_suffix(old, before), key)) if key is not None else None
            if twins and (sign not in (_name, _suffix) or _are_alike(before[old], after[twins[0]])):
                moves[old] = twins.pop(0)
        taken = set(moves.values())
        olds, news = [path for path in olds if path not in moves], [p for p in news if p not in taken]
    return moves | {
        old + suffix: new + suffix
        for old, new in moves.items()
        for suffix in COMPANIONS
        if old + suffix in gone and new + suffix in come
    }


def own_uid(path: str, data: bytes | None) -> str | None:
    """The uid that a scene, a resource, or a .uid or .import file declares."""
    if not data or not path.endswith((".tscn", ".tres", *COMPANIONS)):
        return None
    # Below its first line, a scene or resource holds the uids of other files.
    found = _UID.search(data if path.endswith(COMPANIONS) else data.partition(b"\n")[0])
    return found[0].decode() if found else None


def _uid(path: str, side: Contents) -> str | None:
    holders = (path + suffix for suffix in ("", *COMPANIONS))
    return next(filter(None, (own_uid(holder, side.get(holder)) for holder in holders)), None)


def _name_and_bytes(path: str, side: Contents) -> Hashable:
    return _name(path, side), side[path]


def _bytes(path: str, side: Contents) -> Hashable:
    return side[path]


def _without_strings(path: str, side: Contents) -> Hashable:
    """A move alters nothing in a file but the paths that it holds."""
    return _QUOTED.sub(b"", side[path] or b"")


def _name(path: str, _: Contents) -> str:
    return posixpath.basename(path)


def _suffix(path: str, _: Contents) -> str:
    return posixpath.splitext(path)[1].lower()


def _are_alike(old: bytes | None, new: bytes | None) -> bool:
    olds, news = (set((data or b"").splitlines()) for data in (old, new))
    return len(olds & news) > _LEAST_SHARED * max(len(olds), len(news))
