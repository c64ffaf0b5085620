extends "res://tests/support/test_case.gd"
## The save file and its format versions.

const FIXTURE: String = "res://tests/fixtures/save_v1.json"
const FIXTURE_RECORDS: Array = [3, 2, 41, 27.5]
const NO_RECORDS: Array = [0, 0, 0, 0.0]
const NEWER_SAVE: String = '{"version": 999}'
const BAD_SAVES: Dictionary[String, Error] = {
	"": ERR_FILE_CORRUPT,
	"[1]": ERR_FILE_CORRUPT,
	'{"version": 1, "wins": 4': ERR_FILE_CORRUPT,
	'{"version": 1, "wins": 4, "losses": "none"}': ERR_FILE_CORRUPT,
	'{"wins": 4}': ERR_FILE_UNRECOGNIZED,
	'{"version": "1"}': ERR_FILE_UNRECOGNIZED,
	NEWER_SAVE: ERR_FILE_UNRECOGNIZED,
}


func test_a_version_1_save_loads() -> void:
	var records := SaveData.new()
	check_equal(records.read(FIXTURE), OK, "the result")
	check_equal(_values(records), FIXTURE_RECORDS, "the record")


func test_the_format_written_matches_the_fixture() -> void:
	var records := SaveData.new()
	records.read(FIXTURE)
	check_equal(records.write(SAVE_PATH), OK, "the result")
	check_equal(_json(SAVE_PATH), _json(FIXTURE), "the file")


func test_a_missing_save_is_a_first_run() -> void:
	var records := SaveData.new()
	check_equal(records.read(SAVE_PATH), OK, "the result")
	check_equal(_values(records), NO_RECORDS, "the record")


func test_a_damaged_or_newer_save_is_refused() -> void:
	for text: String in BAD_SAVES:
		_store(text)
		var records := SaveData.new()
		check_equal(records.read(SAVE_PATH), BAD_SAVES[text], "the result for " + text)
		check_equal(_values(records), NO_RECORDS, "the record for " + text)


func test_a_round_does_not_overwrite_a_newer_save() -> void:
	_store(NEWER_SAVE)
	var game := start_game()
	# The game rightly warns here, which would fail the test.
	Engine.print_error_messages = false
	game.player.take_hit(game.player.max_hp, Vector3.ZERO)
	Engine.print_error_messages = true
	check_equal(game.state, Main.State.LOST, "the state")
	check_equal(FileAccess.get_file_as_string(SAVE_PATH), NEWER_SAVE, "the file")


func test_only_a_faster_win_is_the_best_time() -> void:
	var records := SaveData.new()
	records.read(FIXTURE)
	var best := records.best_seconds
	records.add_round(true, best + 1.0, 0)
	records.add_round(false, best - 1.0, 0)
	check_equal(records.best_seconds, best, "the best time after a slow win and a quick loss")
	records.add_round(true, best - 1.0, 0)
	check_equal(records.best_seconds, best - 1.0, "the best time after a quick win")


func _store(text: String) -> void:
	FileAccess.open(SAVE_PATH, FileAccess.WRITE).store_string(text)


func _values(records: SaveData) -> Array:
	return [records.wins, records.losses, records.total_coins, records.best_seconds]


func _json(path: String) -> Variant:
	return JSON.parse_string(FileAccess.get_file_as_string(path))
