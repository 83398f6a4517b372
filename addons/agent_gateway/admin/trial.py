"""Tries what a policy grants, as the agent's user, and keeps nothing of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from odoo.exceptions import AccessError

from ..kernel.core.canonical import Json
from ..kernel.core.errors import Refusal
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level, Tool
from ..kernel.door import callers
from ..kernel.executor import executor
from ..kernel.executor.steps import Steps
from ..kernel.orm.types import Records
from ..kernel.policy.compiled import Policy
from ..kernel.scope import borrowing
from ..kernel.scope.call import Call
from ..kernel.scope.scope import Scope
from ..tools.documents import drafting
from ..tools.documents.kit import Kit
from . import samples

_SAMPLE = 20


class Failure(NamedTuple):
    subject: str
    """A field, a model or a tool."""
    operation: str
    error: Exception


def run(agent: Records, operator: Records | None = None) -> list[Failure]:
    """As a key of this operator would fare, or one that has none."""
    policy: Policy = agent._compile()
    companies = agent.company_ids & operator.company_ids if operator else agent.company_ids
    if not (agent.active and companies and policy.tools):
        return []
    caller = callers.keyless(
        agent.env, agent.id, companies[0].id, operator.id if operator else None
    )
    assert caller
    tools = [installed(agent.env).tools[name] for name in policy.tools]
    new_call = partial(Call, agent.env, caller, policy, call_id="trial", guard=executor.writing)
    calls = [new_call(tool=tool) for tool in tools]
    failures = [*_of_grants(calls[0]), *_of_tools(calls)]
    return list({failure[:2]: failure for failure in failures}.values())


def _error(call: Call, work: Callable[[], object], *, writes: bool = False) -> Exception | None:
    try:
        with executor.rehearsal(call) if writes else borrowing.to_read(call):
            call.env.invalidate_all()  # A value in the cache would hide a missing right.
            work()
    except Exception as error:
        return error.__cause__ if isinstance(error.__cause__, AccessError) else error
    return None


def _is_lasting(error: Exception | None) -> bool:
    """Whether other values would fare no better. What the operator lacks is reported by itself."""
    if not isinstance(error, Refusal):
        return isinstance(error, AccessError)
    is_denied = error.code == "policy_denied" and error.details.get("cause") != "operator_rights"
    # A figure that would be wrong under the operator's rights is so only for some records.
    return (is_denied and error.reason != "partial") or error.reason == "required"


def _tried(call: Call, work: Callable[[], object], *, writes: bool = False) -> Exception | None:
    return error if _is_lasting(error := _error(call, work, writes=writes)) else None


def _of_grants(call: Call) -> Iterator[Failure]:
    for scope in (Scope(call, grant) for grant in call.policy.all_grants):
        if scope.is_open():
            yield from _of_reading(call, scope)
            yield from _of_writing(call, scope)


def _of_reading(call: Call, scope: Scope) -> Iterator[Failure]:
    def error(names: list[str]) -> Exception | None:
        return _tried(call, partial(scope.stored, [], names, limit=_SAMPLE))

    for name in scope.readable if scope.readable and error(scope.readable) else ():
        if found := error([name]):
            yield Failure(str(scope.model._fields[name]), "read", found)


def _of_writing(call: Call, scope: Scope) -> Iterator[Failure]:
    """Each grant goes the way of a real proposal, and works if any one attempt does."""
    for operation, attempts in (("write", _writes), ("create", _creates)):
        names = [
            name for name in getattr(scope.grant, operation) if scope.may_access(name, "write")
        ]
        errors: list[Exception | None] = []
        with borrowing.to_read(call):
            payloads = list(attempts(scope, names)) if names and scope.is_open(operation) else []
        for payload in payloads:
            steps = Steps(operation, scope.grant.model, payload)
            errors.append(_error(call, partial(executor.rehearse, call, steps)))
            if errors[-1] is None:
                break
        lasting = [error for error in errors if error and _is_lasting(error)]
        if operation == "write":  # Such a refusal is about that record, such as a user's contact.
            lasting = [
                error for error in lasting if getattr(error, "reason", "") != "never_possible"
            ]
        if lasting and all(errors):
            yield Failure(scope.grant.model, operation, lasting[-1])


def _writes(scope: Scope, names: list[str]) -> Iterator[Json]:
    for record in samples.existing(scope):
        if values := samples.of_record(record, names) or samples.invented(scope, names):
            yield {"ids": record.ids, "values": values}


def _creates(scope: Scope, names: list[str]) -> Iterator[Json]:
    return ({"values": values} for values in samples.for_new(scope, names))


def _of_tools(calls: Iterable[Call]) -> Iterator[Failure]:
    """Each of a pack's tools that reads with no argument, and a draft of each kind."""
    for call, tool in ((call, call.declared) for call in calls if call.declared.reads):
        spec = installed(call.env).documents.get(tool.pack)
        if spec and spec.draft and spec.draft.name == tool.name:
            error = _tried(call, partial(_draft, Kit(call, call.env[tool.pack])), writes=True)
        elif tool.level is Level.READ and "required" not in tool.arguments.schema:
            error = _tried(call, partial(_ask, call, tool))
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
        values, _count = drafting.new_values(kit, request)
        kit.documents.model.create(values)
