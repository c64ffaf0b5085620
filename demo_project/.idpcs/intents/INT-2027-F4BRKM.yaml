format: 1
id: INT-2027-F4BRKM
created_at: '2027-01-02T10:07:48.005606Z'
statement: Enemy health stays as it is
type: constraint
revision: 1
status: applied
applied_at: '2027-01-02T10:07:56.126264Z'
checks:
- kind: property
  uids:
    res://enemy/enemy.tscn: uid://br2mn8reyj6dq
    res://enemy/enemy.gd: uid://bgkk561l2kemx
  scene: res://enemy/enemy.tscn
  node: .
  script: res://enemy/enemy.gd
  property: max_hp
  equals: 3
  when: always
- kind: property
  uids:
    res://enemy/enemy.tscn: uid://br2mn8reyj6dq
    res://enemy/enemy.gd: uid://bgkk561l2kemx
  scene: res://enemy/enemy.tscn
  node: .
  script: res://enemy/enemy.gd
  property: hp
  equals: 3
  when: running
change: CHG-2027-BX0Y74
evidence: EVD-2027-9EPJWR
risk: L2
human_review: none
