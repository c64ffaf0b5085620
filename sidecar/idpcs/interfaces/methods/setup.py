"""The editor, the settings and the sidecar itself."""

from idpcs.interfaces.methods.table import Caller, Limit, method
from idpcs.system.keys import has_key, save_key
from idpcs.system.settings import load_settings, save_settings
from idpcs.workflow.review import View


@method("editor.attach", audited=False)
def attach(caller: Caller, godot: str) -> View:
    caller.actor = "editor"
    caller.sidecar.attach(caller.as_editor, godot)
    return {}


@method("settings.get", audited=False)
def get_settings(caller: Caller) -> View:
    model = load_settings().model
    return {"model": model.name, "base_url": model.base_url, "has_key": has_key(model)}


@method("settings.set")
def set_settings(caller: Caller, model: str, base_url: str = "", key: str | None = None) -> View:
    settings = load_settings()
    settings.model.name, settings.model.base_url = model.strip(), base_url.strip()
    save_settings(settings)
    if key is not None:
        save_key(settings.model, key.strip())
    return get_settings(caller)


@method("audit.list", audited=False)
def audit(caller: Caller, limit: Limit = 100) -> View:
    return {"events": caller.sidecar.audit.latest(limit)}


@method("sidecar.stop", audited=False)
def stop(caller: Caller) -> View:
    caller.sidecar.stopping.set()
    return {}
