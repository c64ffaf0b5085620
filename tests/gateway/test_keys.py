import subprocess
import sys

import keyring.backend
import pytest

from idpcs.records.errors import InputError, SetupError
from idpcs.system.keys import has_key, key_variable, load_key, save_key
from idpcs.system.settings import ModelSettings

HOSTED = ModelSettings(name="openai/gpt-4o")
OWN_SERVER = ModelSettings(name="openai/local", base_url="http://localhost:8080/v1")


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture
def with_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
        ("claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
        ("openrouter/google/gemini-2.5-pro", "OPENROUTER_API_KEY"),
        ("together_ai/some/model", "TOGETHERAI_API_KEY"),
    ],
)
def test_the_key_comes_from_the_providers_variable(monkeypatch, name, variable):
    monkeypatch.setenv(variable, " exported\n")
    assert key_variable(ModelSettings(name=name)) == variable
    assert load_key(ModelSettings(name=name)) == "exported"


def test_without_a_keyring_saving_names_the_variable():
    assert not has_key(HOSTED)
    with pytest.raises(SetupError, match="OPENAI_API_KEY") as error:
        save_key(HOSTED, "typed-key")
    assert "typed-key" not in str(error.value)


def test_a_saved_key_is_loaded_until_it_is_emptied(with_keyring):
    save_key(HOSTED, "saved")
    assert load_key(ModelSettings(name="openai/another")) == "saved"
    save_key(HOSTED, "")
    save_key(HOSTED, "")
    assert not has_key(HOSTED)


def test_a_saved_key_goes_only_to_the_server_it_was_saved_for(with_keyring, monkeypatch):
    save_key(HOSTED, "for-openai")
    assert load_key(OWN_SERVER) is None
    save_key(OWN_SERVER, "for-own-server")
    monkeypatch.setenv("OPENAI_API_KEY", "exported")
    assert (load_key(HOSTED), load_key(OWN_SERVER)) == ("exported", "for-own-server")


def test_a_key_needs_a_provider(with_keyring):
    with pytest.raises(InputError, match="provider/model"):
        save_key(ModelSettings(), "key")


def test_litellm_is_not_imported_before_a_request():
    code = (
        "import sys, idpcs.planner.planning; from idpcs.system import keys, settings;"
        "keys.has_key(settings.ModelSettings()); print('litellm' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
