# Accepted. Play it, then: idpcs intent score ID 1-5
intent: Make melee heavier, without raising enemy health or breaking old saves
summary: The swing is slower and cannot be repeated as soon. A hit takes more, throws further and stuns for longer.
spec:
  target_state: Each swing is a commitment, and each hit is plain to see.
  invariants: [Enemy health, The save format]
  alternatives: [Freezing the game for a few frames on a hit]
operations:
  - op: node.set
    scene: res://player/sword.tscn
    node: .
    properties: {damage: 2, knockback: 13, active_seconds: 0.25, cooldown_seconds: 0.6}
  - {op: node.set, scene: "res://player/sword.tscn", node: AnimationPlayer, properties: {speed_scale: 0.7}}
  - {op: node.set, scene: "res://enemy/enemy.tscn", node: ., properties: {stun_seconds: 0.55}}
checks:
  - kind: property
    name: A swing takes more than half a second
    scene: res://player/sword.tscn
    property: cooldown_seconds
    min: 0.5
    max: 0.8
  - kind: scenario
    name: A hit throws a slime well back
    scenario:
      steps:
        - do: $Enemies/Enemy1.global_position = $Player.global_position + Vector3.FORWARD * 1.2
        - press: attack
        - wait: 30
        - assert: $Enemies/Enemy1.global_position.distance_to($Player.global_position) > 3.5
  - {kind: score, name: Hits feel heavy, at_least: 4}
