"""An agent's list of changes, checked for its form before any of it is tried."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from ..core import schema
from ..core.arguments import Arguments
from ..core.canonical import Json
from ..core.errors import Refusal, invalid, not_in_policy
from ..core.text import quote
from ..scope.call import Call
from . import actions, payloads

MAX_STEPS = 200
_COMMON = {"model": schema.text(), "values": schema.json_text("")}
_FORMS = {
    "write": Arguments(schema.arguments({**_COMMON, "id": schema.record_id()})),
    "create": Arguments(schema.arguments(_COMMON, {"ref": schema.text(max_length=64)})),
    "action": Arguments(
        schema.arguments(
            {"model": schema.text(), "id": schema.record_id(), "action": schema.text()},
            {"arguments": schema.json_text("")},
        )
    ),
}


@contextlib.contextmanager
def naming(number: int) -> Iterator[None]:
    """A refusal inside says which step it is about. The first is 1."""
    try:
        yield
    except Refusal as refusal:
        refusal.message = f"Step {number}: {refusal.message}"
        refusal.details["step"] = number
        raise


def parse(call: Call, sent: Any) -> list[Json]:
    if not isinstance(sent, list) or not sent:
        raise invalid('changes is a list of steps, as in [{"op": "write", "model": …}].')
    if len(sent) > MAX_STEPS:
        raise Refusal("too_large", f"changes takes at most {MAX_STEPS} steps.")
    steps = []
    taken: set[Any] = set()
    for number, one in enumerate(sent, 1):
        with naming(number):
            steps.append(step := _step(call, one))
            own = {
                (step["model"], i, name) for i in step.get("ids", ()) for name in _set(call, step)
            }
            if again := own & taken:
                raise invalid(f"An earlier step already sets {min(again)[-1]} on this record.")
            if step.get("ref") in taken:
                raise invalid(f"An earlier step has the ref {quote(step['ref'])}.")
            taken |= own | {step.get("ref", number)}
    return steps


def _set(call: Call, step: Json) -> Iterable[str]:
    if step["op"] == "action":
        return actions.granted(call.rule_scope(step["model"]), step["action"]).fields
    return list(step["values"])


def _step(call: Call, sent: Any) -> Json:
    op = str(sent.get("op")).strip().lower() if isinstance(sent, dict) else ""
    if op not in _FORMS:
        raise invalid("op must be write, create or action. No agent can delete, confirm or cancel.")
    if isinstance(sent.get("id"), dict):
        raise invalid(
            "id takes an existing record. Give a new one all its values as it is created."
        )
    step = _FORMS[op].parse({key: value for key, value in sent.items() if key != "op"})
    if op == "action":
        if "erp_propose_action" not in call.policy.tools:
            raise not_in_policy("An action step needs the tool erp_propose_action.")
        scope, record_id = call.rule_scope(step["model"]), step["id"]
        asked = actions.request(scope, record_id, step["action"], step.get("arguments"))
        return {"op": op, "model": step["model"], "ids": [record_id], "values": {}, **asked}
    ids = [step.pop("id")] if op == "write" else []
    payloads.request(call, step["model"], step["values"], op, ids)
    return {"op": op, **step, **({"ids": ids} if ids else {})}
