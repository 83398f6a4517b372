"""Tries what a policy grants, as the agent's user, and keeps the read rights that it needs."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ..kernel import compat
from ..kernel.core.errors import Refusal
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level, Tool
from ..kernel.door import callers, identity
from ..kernel.executor import guards, writing
from ..kernel.executor.trace import Trace
from ..kernel.orm.types import Records
from ..kernel.policy import meaning, rights
from ..kernel.policy.compiled import Grant, Policy
from ..kernel.scope.access import Access
from ..kernel.scope.call import Call
from ..kernel.scope.caller import Caller
from ..tools.documents import drafting
from ..tools.documents.kit import Kit
from .learning import Lesson

_SAMPLE = 20


class Failure(NamedTuple):
    subject: str
    """A field, a model or a tool."""
    operation: str
    error: Exception


def run(agent: Records) -> list[Failure]:
    policy: Policy = agent._compile()
    lesson = begin(agent, policy)
    failures = (
        [*_of_grants(lesson, policy), *_of_tools(lesson, agent, policy)] if agent.active else []
    )
    if lesson.lent:
        found = " ".join(sorted({*policy.supports, *lesson.lent}))
        agent._editing().write({"supporting_models": found})
        identity.sync_rights(agent, agent._compile())
    return list({failure[:2]: failure for failure in failures}.values())


def begin(agent: Records, policy: Policy) -> Lesson:
    env = Access(agent.env, _caller(agent), policy).env
    return Lesson(env, set(rights.needed_rights(agent.env, policy)))


def _caller(agent: Records) -> Caller:
    caller = callers.keyless(agent.env, agent.id, agent.company_ids[0].id, None)
    assert caller
    return caller


def _tried(lesson: Lesson, work: Callable[[], object]) -> Exception | None:
    """Any other error is about the sample's values, and says nothing about rights."""
    with contextlib.suppress(Exception):
        return lesson.attempt(work)
    return None


def read(model: Records, grant: Grant, names: list[str]) -> None:
    model.search(grant.domain, limit=_SAMPLE, order="id").read(names, load=None)


def _of_grants(lesson: Lesson, policy: Policy) -> Iterator[Failure]:
    for grant in policy.all_grants:
        model = lesson.env[grant.model]
        usable = [n for n in model._fields if compat.may_access_field(model, model._fields[n])]
        names = [name for name in grant.read if name in usable]
        if not model.has_access("read"):
            continue
        if names and _tried(lesson, partial(read, model, grant, names)):
            for name in names:
                if error := _tried(lesson, partial(read, model, grant, [name])):
                    yield Failure(str(model._fields[name]), "read", error)
        for operation, granted in (("write", grant.write), ("create", grant.create)):
            names = [name for name in granted if name in usable]
            if names and (
                error := _tried(lesson, partial(_repeat, model, grant, operation, names))
            ):
                yield Failure(grant.model, operation, error)


def _repeat(model: Records, grant: Grant, operation: str, names: list[str]) -> None:
    """A write or create with the values of an existing record."""
    flow = meaning.workflow(model)
    drafts = [(flow.state, "in", flow.open_states)] if flow and flow.open_states else []
    for sample in model.search([*grant.domain, *drafts], limit=_SAMPLE, order="id desc"):
        with contextlib.suppress(Refusal):
            values = sample._convert_to_write({name: sample[name] for name in names})
            if operation == "create":
                model.create(values)
            else:
                guards.check_itself(sample, names)
                writing.write(sample, values)
            return


def _of_tools(lesson: Lesson, agent: Records, policy: Policy) -> Iterator[Failure]:
    """Each of a pack's tools that reads with no argument, and a draft of each kind."""
    catalogue = installed(agent.env)
    caller = _caller(agent)
    for tool in (catalogue.tools[name] for name in policy.tools if catalogue.tools[name].reads):
        call = Call(agent.env, caller, policy, call_id="trial", tool=tool, guard=_no_guard)
        spec = catalogue.documents.get(tool.pack)
        if spec and spec.draft and spec.draft.name == tool.name:
            work = partial(_draft, Kit(call, call.env[tool.pack]))
        elif tool.level is Level.READ and "required" not in tool.arguments.schema:
            work = partial(_ask, call, tool)
        else:
            continue
        try:
            error: Exception | None = lesson.attempt(work)
        except Exception as other:
            error = other if isinstance(other, Refusal) and other.code == "policy_denied" else None
        if error:
            yield Failure(tool.name, "call", error)


def _no_guard(call: Call, count: int) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext()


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
        with contextlib.suppress(Refusal):  # The sample may lie outside a rule's domain.
            drafting.store(kit, request, Trace(kit.call.env, rehearsal=True))
