"""A WebSocket client of a user's sidecar."""

import base64
import json
from contextlib import closing

from idpcs.interfaces.client import Client


class PlanClient(Client):
    def propose(self, *operations, **parameters):
        plan = json.dumps({"intent": "Try something", "operations": operations}).encode()
        return self.call("change.propose", plan=base64.b64encode(plan).decode(), **parameters)


def connected(user):
    return closing(PlanClient(user.run("connect")))
