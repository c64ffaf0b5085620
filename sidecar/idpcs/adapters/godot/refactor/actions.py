"""Renames an input action."""

import re

from idpcs.adapters.godot.refactor.draft import Doubt, Draft, Edit
from idpcs.adapters.godot.refactor.literals import CODE, escaped, literals, names_an_animation
from idpcs.formats.project_settings import read_settings, rename_setting
from idpcs.graph.model import Kind, Span, global_id
from idpcs.operations.renames import InputRename
from idpcs.records.errors import InputError
from idpcs.system.files import Contents
from idpcs.system.project import PROJECT_FILE

_JOINED = re.compile(r"""\\?["'] *\+""")
_ABOUT_INPUT = re.compile(r"action|get_?axis|get_?vector|input", re.IGNORECASE)
_TAKES_ACTION = re.compile(
    r"(?:(?:IsAction|GetAction|Action(?:Press|Release))\w*\(|Get(?:Axis|Vector)\([^()]*)\s*$"
)


def rename_action(draft: Draft, operation: InputRename) -> Contents:
    old, new = operation.action, operation.to
    saved = draft.read(PROJECT_FILE) or b""
    settings = read_settings(saved)
    if old.startswith("ui_") or new.startswith("ui_"):
        raise InputError("Actions that start with ui_ are the engine's, and its controls use them by name.")
    if f"input/{old}" not in settings:
        raise InputError(f"The project has no input action named {old}.")
    if f"input/{new}" in settings:
        raise InputError(f"The project already has an input action named {new}.")

    uses = [use for use in draft.graph.uses_of(global_id(Kind.ACTION, old)) if use.file != PROJECT_FILE]
    sure = {(use.file, use.span) for use in uses if use.is_certain}
    unsure = {(use.file, use.span) for use in uses if not use.is_certain}
    for literal in literals(draft, (".cs",), old):
        if literal.text == old:
            is_sure = _TAKES_ACTION.search(literal.before) and not literal.after.lstrip().startswith("+")
            (sure if is_sure else unsure).add((literal.file, literal.span))

    def edit(file: str, span: Span) -> Edit:
        return Edit(file, span, escaped(new, draft.text(file), span[0]))

    # The start of a longer name cannot simply take the new one.
    doubts = [
        Doubt(
            draft.place(file, span[0]), None if _JOINED.match(draft.text(file), span[1]) else edit(file, span)
        )
        for file, span in unsure
        if not names_an_animation(draft, file, span)
    ]
    doubts += [
        Doubt(literal.place(draft))
        for literal in literals(draft, CODE)
        if literal.may_build(old) and _ABOUT_INPUT.search(literal.before)
    ]
    doubts += draft.in_binaries(draft.files(), rf'(?m)^action = &?"{re.escape(old)}"')
    edits = [edit(*place) for place in sure] + draft.settle(doubts, operation.uncertain, f"the action {old}")
    contents = draft.edited(edits)
    return contents | {PROJECT_FILE: rename_setting(contents.get(PROJECT_FILE) or saved, f"input/{old}", new)}
