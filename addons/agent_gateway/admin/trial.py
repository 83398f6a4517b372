"""Tries what a policy grants, as the agent's user."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from odoo.exceptions import AccessError

from ..kernel import compat
from ..kernel.core.errors import Refusal
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level, Tool
from ..kernel.door import callers
from ..kernel.executor import executor, form, guards
from ..kernel.orm.types import Records
from ..kernel.policy import meaning
from ..kernel.policy.compiled import Grant, Policy
from ..kernel.scope import borrowing
from ..kernel.scope.call import Call
from ..tools.documents import drafting
from ..tools.documents.kit import Kit

_SAMPLE = 20


class Failure(NamedTuple):
    subject: str
    """A field, a model or a tool."""
    operation: str
    error: Exception


def run(agent: Records) -> list[Failure]:
    policy: Policy = agent._compile()
    caller = callers.keyless(agent.env, agent.id, agent.company_ids[0].id, None)
    assert caller
    tools = [installed(agent.env).tools[name] for name in policy.tools] if agent.active else []
    new_call = partial(Call, agent.env, caller, policy, call_id="trial", guard=executor.writing)
    calls = [new_call(tool=tool) for tool in tools]
    failures = [*_of_grants(calls[0]), *_of_tools(calls)] if calls else []
    return list({failure[:2]: failure for failure in failures}.values())


def _tried(call: Call, work: Callable[[], object], *, writes: bool) -> Exception | None:
    """Any other error than a missing right is about the sample's values."""
    try:
        with executor.rehearsal(call) if writes else borrowing.to_read(call):
            call.env.invalidate_all()  # A value in the cache would hide a missing right.
            work()
    except Exception as error:
        cause = error.__cause__ or error
        is_denied = isinstance(cause, Refusal) and cause.details.get("cause") != "never_possible"
        if isinstance(cause, AccessError) or (is_denied and cause.code == "policy_denied"):
            return cause
    return None


def _read(model: Records, grant: Grant, names: list[str]) -> None:
    model.search(grant.domain, limit=_SAMPLE, order="id").read(names, load=None)


def _of_grants(call: Call) -> Iterator[Failure]:
    for grant in call.policy.all_grants:
        model = call.env[grant.model]
        usable = [n for n in model._fields if compat.may_access_field(model, model._fields[n])]
        names = [name for name in grant.read if name in usable]
        if not model.has_access("read"):
            continue
        if names and _tried(call, partial(_read, model, grant, names), writes=False):
            for name in names:
                if error := _tried(call, partial(_read, model, grant, [name]), writes=False):
                    yield Failure(str(model._fields[name]), "read", error)
        for operation, granted in (("write", grant.write), ("create", grant.create)):
            names = [name for name in granted if name in usable]
            work = partial(_repeat, call, grant, operation, names)
            if names and (error := _tried(call, work, writes=True)):
                yield Failure(grant.model, operation, error)


def _repeat(call: Call, grant: Grant, operation: str, names: list[str]) -> None:
    """A write or create with the values of an existing record."""
    model = call.env[grant.model]
    flow = meaning.workflow(model)
    drafts = [(flow.state, "in", flow.open_states)] if flow and flow.open_states else []
    for sample in model.search([*grant.domain, *drafts], limit=_SAMPLE, order="id desc"):
        with contextlib.suppress(Refusal):
            values = sample._convert_to_write({name: sample[name] for name in names})
            if operation == "create":
                form.create(call, grant.model, values, ())
            else:
                guards.check_itself(sample, names)
                form.write(call, sample, values)
            return


def _of_tools(calls: Iterable[Call]) -> Iterator[Failure]:
    """Each of a pack's tools that reads with no argument, and a draft of each kind."""
    for call, tool in ((call, call.declared) for call in calls if call.declared.reads):
        spec = installed(call.env).documents.get(tool.pack)
        if spec and spec.draft and spec.draft.name == tool.name:
            error = _tried(call, partial(_draft, Kit(call, call.env[tool.pack])), writes=True)
        elif tool.level is Level.READ and "required" not in tool.arguments.schema:
            error = _tried(call, partial(_ask, call, tool), writes=False)
        else:
            continue
        if error:
            yield Failure(tool.name, "call", error)


def _ask(call: Call, tool: Tool) -> None:
    paging = {"limit": _SAMPLE} if "limit" in tool.arguments.schema["properties"] else {}
    getattr(call.env[tool.pack], tool.method)(call, **paging)


def _draft(kit: Kit) -> None:
    party, products = kit.parties.search([], limit=1), kit.spec.products.domain
    for product in kit.products.search(products, limit=1) if party else ():
        request = {
            kit.spec.party_id: party.id,
            "lines": [{"product_id": product.id, "quantity": 1}],
        }
        kit.documents.model.create(drafting.new_values(kit, request))
