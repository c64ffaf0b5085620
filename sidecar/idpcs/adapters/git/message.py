"""Commit messages that hold users' text above trailers that it can't affect."""

import re

from idpcs.records.errors import InputError

# Git reads no trailers below a patch divider or a scissors line.
_END_OF_MESSAGE = r"---(\s|$)|.*-+ >8 -+"


def compose_message(subject: str, body: str, trailers: dict[str, str]) -> bytes:
    subject = _one_line(subject)
    if not subject:
        raise InputError("A commit needs a subject.")
    misleading = re.compile(
        "|".join([_END_OF_MESSAGE, *(rf"\s*{re.escape(key)}\s*:" for key in trailers)]), re.I
    )

    def quoted(text: str) -> str:
        lines = text.replace("\0", " ").splitlines()
        return "\n".join(f"> {line}" if misleading.match(line) else line for line in lines).strip("\n")

    paragraphs = [quoted(subject), quoted(body.rstrip()), "\n".join(trailer_lines(trailers))]
    return ("\n\n".join(filter(None, paragraphs)) + "\n").encode(errors="replace")


def trailer_lines(trailers: dict[str, str]) -> list[str]:
    return [f"{key}: {_one_line(value)}".rstrip() for key, value in trailers.items()]


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())
