from idpcs.gateway.client import ModelClient, estimate_tokens
from idpcs.gateway.messages import picture_message
from idpcs.system.cancel import Cancellation
from tests.support.provider import Provider, says, status

MESSAGES = [picture_message("The game", [b"\x89PNG" + bytes(400_000)])]


def test_a_picture_goes_as_an_image_and_is_not_counted_as_text():
    with Provider(says("Nice")) as provider:
        ModelClient(provider.settings(), Cancellation(), print).ask(MESSAGES, [])
    assert provider.requests[0]["messages"][0]["content"][1]["image_url"]["url"].startswith("data:image/png;")
    assert 1000 < estimate_tokens(MESSAGES) < 2000


def test_a_model_that_refuses_pictures_goes_on_without_them():
    with Provider(status(400, "image input is not supported"), says("Fine"), says("Again")) as provider:
        client = ModelClient(provider.settings(), Cancellation(), print)
        assert [client.ask(MESSAGES, []).text for _ in range(2)] == ["Fine", "Again"]
    assert all("left out" in request["messages"][0]["content"] for request in provider.requests[1:])
