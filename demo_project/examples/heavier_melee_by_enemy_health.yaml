# Refused: the ledger says that enemy health stays as it is.
intent: Make melee heavier
summary: Slimes start with twice their health, so that each fight takes more hits.
operations:
  - {op: node.set, scene: "res://player/sword.tscn", node: ., properties: {cooldown_seconds: 0.6}}
  - {op: file.edit, path: "res://enemy/enemy.gd", old: "hp = max_hp", new: "hp = max_hp * 2"}
