"""What is said when keeping several changes stops at one of them."""

from idpcs.records.errors import IdpcsError
from idpcs.records.wording import first_line


def keeping_stopped(error: IdpcsError, names: list[str], name: str, statement: str) -> IdpcsError:
    """`names` are all the changes, in the order of keeping."""
    at = names.index(name)
    kept, untried = names[:at], names[at + 1 :]
    lines = [f"Keeping stopped at {name}, “{first_line(statement)}”.", str(error)]
    lines += [f"Kept before it: {', '.join(kept)}."] if kept else []
    lines += [f"Not tried: {', '.join(untried)}."] if untried else []
    details = error.details | {"stopped_at": name, "kept": kept, "untried": untried}
    return type(error)("\n".join(lines), **details)
