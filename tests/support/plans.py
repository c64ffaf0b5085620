"""Short ways to write operations on the small project."""

MAIN, HERO = "res://main.tscn", "res://hero.tscn"


def set_on(node, scene=MAIN, **properties):
    return {"op": "node.set", "scene": scene, "node": node, "properties": properties}


def add(**fields):
    return {"op": "node.add", "scene": MAIN, **fields}


def remove(node, scene=MAIN):
    return {"op": "node.remove", "scene": scene, "node": node}


def connect(node, signal, method, **fields):
    ends = {"node": node, "signal": signal, "to": ".", "method": method}
    return {"op": "signal.connect", "scene": MAIN, **ends, **fields}


def edit(path, old, new):
    return {"op": "file.edit", "path": f"res://{path}", "old": old, "new": new}


def write(path, text):
    return {"op": "file.write", "path": f"res://{path}", "text": text}


def setting(name, value):
    return {"op": "setting.set", "name": name, "value": value}


WIDE_CHANGE = (
    write("rules/purse.gd", "class_name PurseRules\nextends Node\n\nvar coins := 0\n"),
    setting("autoload/Purse", "*res://rules/purse.gd"),
    setting("display/window/size/viewport_width", 800),
    edit("hero.gd", "steps += 1", "steps += 1\n\tPurse.coins += 1"),
    set_on(".", scene=HERO, speed=300),
    add(type="Label", parent="Hud", name="Coins", properties={"text": "Coins"}),
)
"""Two scenes, two scripts, a new folder and the settings."""


def move(path, to, **fields):
    return {"op": "file.move", "path": f"res://{path}", "to": f"res://{to}", **fields}


def rename(node, to, scene=MAIN):
    return {"op": "node.rename", "scene": scene, "node": node, "to": to}
