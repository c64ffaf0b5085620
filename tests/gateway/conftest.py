import keyring
import keyring.backends.fail
import pytest


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    """Keeps the developer's own keys and keyring out of the tests."""
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
