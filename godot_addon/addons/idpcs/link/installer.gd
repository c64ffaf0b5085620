@tool
extends "launcher.gd"
## Installs the sidecar with uv, on a computer that has only the add-on.

const INSTALL_SECONDS := 1800
const NO_UV := (
	"Installing needs uv, which was not found. Get it from "
	+ "https://docs.astral.sh/uv/getting-started/installation/ and press Install again."
)
## An editor started from a desktop icon has a short or empty PATH.
const USUAL_FOLDERS: Array[String] = [
	"~/.local/bin", "~/.cargo/bin", "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"
]

var _windows := OS.get_name() == "Windows"
var _separator := ";" if _windows else ":"
var _suffix := ".exe" if _windows else ""


## Where the add-on was installed from.
func recorded_source() -> String:
	return read_setting("sidecar.cfg", "sidecar", "source")


## Returns what went wrong, or an empty text.
func install(source: String) -> String:
	var uv := _find_uv()
	if uv.is_empty():
		return NO_UV
	# uv looks for git and Python on the PATH.
	var path := _separator.join(_folders())
	var ran := await run([uv, "tool", "install", "--force", "--", source], INSTALL_SECONDS, path)
	if ran.ok:
		ran = await run([uv, "tool", "dir", "--bin"], CONNECT_SECONDS)
	if not ran.ok:
		return "The sidecar could not be installed.\n" + ran.errors.right(SHOWN_ERROR_CHARACTERS)
	var address := await find_address([ran.output.path_join("idpcs" + _suffix)])
	return address.get("problem", "")


func _find_uv() -> String:
	for folder in _folders():
		var file := folder.path_join("uv" + _suffix)
		if FileAccess.file_exists(file):
			return file
	return ""


func _folders() -> PackedStringArray:
	var home := OS.get_environment("USERPROFILE" if _windows else "HOME")
	var folders := PackedStringArray()
	# A relative folder would be looked up in the project.
	for folder in OS.get_environment("PATH").split(_separator, false):
		if folder.is_absolute_path():
			folders.append(folder)
	for folder in USUAL_FOLDERS:
		folders.append(folder.replace("~", home))
	return folders
