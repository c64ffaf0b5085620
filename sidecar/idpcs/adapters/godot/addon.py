"""The Godot add-on: where this installation has it, and putting it into a project."""

import json
import shutil
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import idpcs
from idpcs.formats.project_settings import read_settings, set_setting
from idpcs.formats.variant_text import quote, strings_in
from idpcs.records.errors import InputError
from idpcs.system.files import read_or_none, replace_file
from idpcs.system.folders import config_folder
from idpcs.system.project import ADDON_FOLDER, PROJECT_FILE, Project

PLUGIN = f"{ADDON_FOLDER}plugin.cfg"
_ENABLED_PLUGINS = "editor_plugins/enabled"


def addon_source() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(idpcs.__file__).resolve().parent
    holder = package if (package / "godot_addon").is_dir() else package.parents[1]
    return holder / "godot_addon" / "addons" / "idpcs"


def require_godot_4(project: Project) -> bytes:
    """Returns project.godot. An older project would be converted on the stage, and not be the same."""
    text = project.read(PROJECT_FILE) or b""
    if any(line.strip() in (b"config_version=3", b"config_version=4") for line in text.splitlines()):
        raise InputError(f"{project.root} is a Godot 3 project. Convert it with Godot 4 first.")
    return text


def enabled_plugins(project_text: bytes) -> list[str]:
    return strings_in(read_settings(project_text).get(_ENABLED_PLUGINS, ""))


def install_addon(project: Project) -> None:
    """Replaces any earlier version, and enables the plugin."""
    text = require_godot_4(project)
    plugins = enabled_plugins(text)
    folder = project.file(ADDON_FOLDER)
    if folder.exists():
        shutil.rmtree(folder)
    shutil.copytree(addon_source(), folder, copy_function=shutil.copyfile)
    replace_file(folder / "sidecar.cfg", f"[sidecar]\n\nsource={quote(_installed_from())}\n".encode())
    if PLUGIN not in plugins:
        listed = ", ".join(map(quote, [*plugins, PLUGIN]))
        replace_file(
            project.file(PROJECT_FILE), set_setting(text, _ENABLED_PLUGINS, f"PackedStringArray({listed})")
        )
    register_launcher()


def launcher_file() -> Path:
    return config_folder() / "launchers" / f"{idpcs.__version__}.json"


def register_launcher() -> None:
    """Tells the add-on how to start this sidecar whatever the editor's PATH is."""
    # -P keeps a project's own Python files off the import path.
    launcher = json.dumps({"command": [sys.executable, "-P", "-m", "idpcs"]}).encode()
    if read_or_none(launcher_file()) != launcher:
        replace_file(launcher_file(), launcher)


def _installed_from() -> str:
    """What a teammate can hand to uv to get this same sidecar."""
    recorded = metadata.distribution("idpcs").read_text("direct_url.json")
    if not recorded:
        return f"idpcs=={idpcs.__version__}"
    origin = json.loads(recorded)
    url = urlsplit(origin["url"])
    if url.scheme.startswith("http"):
        url = url._replace(netloc=url.netloc.rpartition("@")[2])  # A password must not enter the project.
    address = origin["url"] if url.scheme == "file" else url.geturl()
    if repository := origin.get("vcs_info"):
        return f"{repository['vcs']}+{address}@{repository['commit_id']}"
    return str(address)
