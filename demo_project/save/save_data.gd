class_name SaveData
extends RefCounted
## The player's records, kept as JSON with a format version.

## Raise this when the format changes, and keep a fixture of each version in tests/fixtures.
const VERSION: int = 1
const FIELDS: Array[String] = ["wins", "losses", "total_coins", "best_seconds"]

var wins: int = 0
var losses: int = 0
var total_coins: int = 0
## The fastest win. It means nothing until there is one.
var best_seconds: float = 0.0


## Counts a finished round.
func add_round(won: bool, seconds: float, coins: int) -> void:
	total_coins += coins
	if won:
		best_seconds = seconds if wins == 0 else minf(best_seconds, seconds)
		wins += 1
	else:
		losses += 1


## Loads the records. A missing file is a first run, and no error. After an error nothing has changed.
func read(path: String) -> Error:
	if not FileAccess.file_exists(path):
		return OK
	var json := JSON.new()
	if json.parse(FileAccess.get_file_as_string(path)) != OK or json.data is not Dictionary:
		return ERR_FILE_CORRUPT
	var data: Dictionary = json.data
	if data.get("version") is not float or data["version"] != VERSION:
		return ERR_FILE_UNRECOGNIZED
	for field: String in FIELDS:
		if data.get(field) is not float:
			return ERR_FILE_CORRUPT
	for field: String in FIELDS:
		set(field, data[field])
	return OK


## Stores the records through a temporary file, so that a crash leaves the old save whole.
func write(path: String) -> Error:
	var data: Dictionary[String, Variant] = {"version": VERSION}
	for field: String in FIELDS:
		data[field] = get(field)
	var temporary := path + ".tmp"
	var file := FileAccess.open(temporary, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var stored := file.store_line(JSON.stringify(data, "\t", false))
	file.close()
	return DirAccess.rename_absolute(temporary, path) if stored else ERR_FILE_CANT_WRITE
