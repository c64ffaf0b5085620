extends RefCounted
## Stands in for the generators and clocks that would make two runs differ.

const FRAMES_PER_SECOND := 60
## The clock creeps on with each look, or a loop that waits for it would never end.
const CREEP_MICROSECONDS := 5

var _seeds := RandomNumberGenerator.new()
var _now := 0


func _init(first_seed: int) -> void:
	seed(first_seed)
	_seeds.seed = first_seed + 1


## Loads the [param pack] of edited scripts, if there is one, and gives them what they call.
static func take_over(pack: String, first_seed: int) -> void:
	if pack:
		ProjectSettings.load_resource_pack(pack)
	Engine.set_meta(&"idpcs_chance", new(first_seed))


func generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	made.seed = _seeds.randi()
	return made


func microseconds() -> int:
	# No game sees a clock at zero, since the engine takes a while to start.
	var played := (Engine.get_process_frames() + FRAMES_PER_SECOND) * 1_000_000 / FRAMES_PER_SECOND
	_now = maxi(_now + CREEP_MICROSECONDS, played)
	return _now
