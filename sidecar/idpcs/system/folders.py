"""The user's own folders, outside any project."""

from pathlib import Path

from platformdirs import PlatformDirs

# With `roaming`, the config folder is the one that Godot's OS.get_config_dir() names on every system.
_DIRS = PlatformDirs("idpcs", appauthor=False, roaming=True)


def config_folder() -> Path:
    return _DIRS.user_config_path


def data_folder() -> Path:
    return _DIRS.user_data_path


def cache_folder() -> Path:
    return _DIRS.user_cache_path
