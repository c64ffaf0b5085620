"""The keys of model providers. They live in the environment or the OS keyring, never in a file of ours."""

import contextlib
import os

from idpcs.records.errors import InputError, SetupError
from idpcs.system.settings import ModelSettings

_KEYRING_SERVICE = "idpcs"
_PROVIDER_OF_FAMILY = {"claude": "anthropic", "gemini": "gemini", "gpt": "openai"}
_IRREGULAR_VARIABLES = {
    "huggingface": "HF_TOKEN",
    "ollama_chat": "OLLAMA_API_KEY",
    "perplexity": "PERPLEXITYAI_API_KEY",
    "together_ai": "TOGETHERAI_API_KEY",
}


def provider_of(settings: ModelSettings) -> str:
    """A name with no provider goes by its family; at a base URL, it is served in OpenAI's format."""
    provider, slash, _ = settings.name.partition("/")
    if slash:
        return provider
    if settings.base_url:
        return "openai"
    return _PROVIDER_OF_FAMILY.get(provider.partition("-")[0], "")


def key_variable(settings: ModelSettings) -> str:
    """The environment variable that may hold the key."""
    provider = provider_of(settings) or "openai"
    return _IRREGULAR_VARIABLES.get(provider, f"{provider.upper().replace('-', '_')}_API_KEY")


def load_key(settings: ModelSettings) -> str | None:
    if not provider_of(settings):
        return None
    exported = os.environ.get(key_variable(settings), "").strip() or None
    # A key saved for one server wins there, so that the provider's own key is not sent to it.
    if settings.base_url:
        return _saved_key(settings) or exported
    return exported or _saved_key(settings)


def has_key(settings: ModelSettings) -> bool:
    return load_key(settings) is not None


def save_key(settings: ModelSettings, key: str) -> None:
    """An empty key removes the saved one."""
    import keyring.errors

    key = key.strip()
    if not key and _saved_key(settings) is None:
        return
    if not provider_of(settings):
        raise InputError("Name the model as provider/model first: a key is saved for its provider.")
    try:
        if key:
            keyring.set_password(_KEYRING_SERVICE, _account(settings), key)
        else:
            keyring.delete_password(_KEYRING_SERVICE, _account(settings))
    except keyring.errors.KeyringError as error:
        raise SetupError(
            "The key was not saved: this system has no keyring, or it is locked. "
            f"Put the key in the environment variable {key_variable(settings)} instead."
        ) from error


def _account(settings: ModelSettings) -> str:
    return f"{provider_of(settings)} {settings.base_url.rstrip('/')}".strip()


def _saved_key(settings: ModelSettings) -> str | None:
    import keyring.errors

    with contextlib.suppress(keyring.errors.KeyringError):
        return keyring.get_password(_KEYRING_SERVICE, _account(settings))
    return None
