"""Input actions with their bindings, in the words that input.set takes."""

import re

from idpcs.formats.variant_text import STRING

_EVENT = re.compile(rf'Object\(\s*InputEvent(\w+)((?:{STRING}|\([^()]*\)|[^()"])*+)\)')
_FIELD = re.compile(r'"(\w+)"\s*:\s*(true|-?\d+)')
_MODIFIERS = {
    "command_or_control_autoremap": "Ctrl",
    "ctrl_pressed": "Ctrl",
    "meta_pressed": "Meta",
    "alt_pressed": "Alt",
    "shift_pressed": "Shift",
}
# The engine numbers these keys in this order.
_SPECIAL = (
    "Escape,Tab,Backtab,Backspace,Enter,Kp Enter,Insert,Delete,Pause,Print,SysReq,Clear,Home,End,"
    "Left,Up,Right,Down,PageUp,PageDown,Shift,Ctrl,Meta,Alt,CapsLock,NumLock,ScrollLock"
)
_KEYPAD = ["Multiply", "Divide", "Subtract", "Period", "Add", *range(10)]
KEY_NAMES = {
    **{code: chr(code) for code in range(0x21, 0x7F)},
    0x20: "Space",
    **dict(enumerate([*_SPECIAL.split(","), *(f"F{number}" for number in range(1, 36))], 0x400001)),
    **{code: f"Kp {name}" for code, name in enumerate(_KEYPAD, 0x400081)},
}


def action_lines(settings: dict[str, str]) -> list[str]:
    """The project's own actions first, then the built-in ones that it rebinds."""
    lines = [
        f"{name.removeprefix('input/')}: {_bindings(raw)}"
        for name, raw in settings.items()
        if name.startswith("input/")
    ]
    return sorted(lines, key=lambda line: line.startswith("ui_"))


def _bindings(raw: str) -> str:
    events = (_event(kind, dict(_FIELD.findall(fields))) for kind, fields in _EVENT.findall(raw))
    return ", ".join(dict.fromkeys(events)) or "unbound"


def _event(kind: str, fields: dict[str, str]) -> str:
    held = "".join(f"{key}+" for field, key in _MODIFIERS.items() if fields.get(field) == "true")
    match kind:
        case "Key":
            codes = (fields.get(field, "") for field in ("keycode", "physical_keycode", "key_label"))
            code = max((int(code) for code in codes if code.isdecimal()), key=bool, default=0)
            return held + KEY_NAMES.get(code, f"key {code}")
        case "MouseButton":
            return f"{held}mouse button {fields.get('button_index', 0)}"
        case "JoypadButton":
            return f"pad button {fields.get('button_index', 0)}"
        case "JoypadMotion":
            direction = "-" if fields.get("axis_value", "").startswith("-") else "+"
            return f"pad axis {fields.get('axis', 0)}{direction}"
    return kind
