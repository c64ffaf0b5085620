name: The game can be won
telemetry:
  position: $Player.position
  hp: $Player.hp
  coins: coins_collected
  monsters: monsters_left
steps:
  - hold: attack
  - go_to: group("enemies")
    until: monsters_left == 0
  - release: attack
  - go_to: group("coins")
  - until: state == State.WON
    within: 10
  - assert: coins_collected == coins_total
  - wait: 30
  - screenshot: victory
