"""Both servers as a model would use them, with each call's bytes and time counted."""

import json
import time
import uuid
from dataclasses import dataclass
from functools import partial


@dataclass
class Cost:
    calls: int = 0
    size: int = 0
    ms: float = 0


class Metered:
    def __init__(self, client):
        self.client, self.cost = client, Cost()

    def __call__(self, tool, **arguments):
        began = time.perf_counter()
        answer = self.client.portal.call(partial(self.client.sdk.call_tool, tool, arguments))
        self.cost.ms += (time.perf_counter() - began) * 1000
        [text] = (part.text for part in answer.content)
        self.cost.calls += 1
        self.cost.size += len(text.encode())
        assert not answer.is_error, text
        reply = json.loads(text)
        assert reply.get("success", True), text
        return reply


class Ours(Metered):
    def __init__(self, client, person):
        super().__init__(client)
        self.person = person

    def write(self, tool, **arguments):
        """A proposal is then approved by the person, which is no call of the model's."""
        reply = self(tool, **arguments, idempotency_key=uuid.uuid4().hex)
        if proposal := reply.get("proposal", reply).get("proposal_id"):
            self.person.approve(proposal)
        return reply


class Peer(Metered):
    """Its writes skip the preview, which its documentation asks for and its code does not."""

    def find(self, model, domain, *fields, **options):
        return self(
            "search_records",
            model=model,
            domain=domain,
            fields=list(fields),
            **{"limit": 100, **options},
        )["result"]

    def all(self, model, domain, field, **options):
        return [row[field] for row in self.find(model, domain, field, **options)]

    def id(self, model, name):
        [row] = self.find(model, [["name", "=", name]], "id")
        return row["id"]

    def totals(self, model, domain, group_by, *measures, **options):
        return self(
            "aggregate_records",
            model=model,
            domain=domain,
            group_by=group_by,
            measures=list(measures),
            **options,
        )["rows"]

    def _change(self, **request):
        approval = self("validate_write", **request)["approval"]
        return self("execute_approved_write", approval=approval, confirm=True)["result"]

    def create(self, model, context=None, **values):
        return self._change(model=model, operation="create", values=values, context=context)

    def write(self, model, ids, **values):
        self._change(model=model, operation="write", record_ids=ids, values=values)

    def run(self, model, method, record, **kwargs):
        return self("execute_method", model=model, method=method, args=[[record]], kwargs=kwargs)[
            "result"
        ]
