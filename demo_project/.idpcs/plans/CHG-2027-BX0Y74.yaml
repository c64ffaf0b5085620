format: 1
intent: Enemy health stays as it is
type: constraint
checks:
- kind: property
  scene: res://enemy/enemy.tscn
  node: .
  script: res://enemy/enemy.gd
  property: max_hp
- kind: property
  scene: res://enemy/enemy.tscn
  node: .
  script: res://enemy/enemy.gd
  property: hp
