name: A version 1 save still loads
# An empty scene, so that only a change to the save code runs this.
scene: res://tests/support/empty.tscn
user_files:
  save.json: res://tests/fixtures/save_v1.json
steps:
  - do: |
      var records := SaveData.new()
      set_meta("result", records.read("user://save.json"))
      set_meta("records", [records.wins, records.losses, records.total_coins, records.best_seconds])
  - assert: get_meta("result") == OK
  - assert: get_meta("records") == [3, 2, 41, 27.5]
