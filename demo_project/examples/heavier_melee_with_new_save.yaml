# Refused: a version 1 save has no heavy_hits, so it would no longer load.
intent: Make melee heavier, and count the heavy hits
summary: The swing is slower, and the records gain a count of heavy hits.
operations:
  - {op: node.set, scene: "res://player/sword.tscn", node: ., properties: {cooldown_seconds: 0.6}}
  - {op: file.edit, path: "res://save/save_data.gd", old: '"best_seconds"]', new: '"best_seconds", "heavy_hits"]'}
  - {op: file.edit, path: "res://save/save_data.gd", old: "var wins: int = 0", new: "var wins: int = 0\nvar heavy_hits: int = 0"}
