"""What a policy grants and its operator may not do. An agent does no more than that person."""

from collections.abc import Iterator
from typing import NamedTuple

from ..kernel.declarations.tool import Level
from ..kernel.orm.types import Records
from ..kernel.policy import needs, reach
from ..kernel.policy.compiled import Policy
from . import labels


class Lack(NamedTuple):
    subject: str
    """The tool or the model's rule that does not work."""
    model: str
    operation: str


def lacking(operator: Records, policy: Policy) -> list[Lack]:
    env = operator.env(user=operator.id, su=False, context={})
    wanted = dict.fromkeys(_wanted(operator, policy))
    return [one for one in wanted if not env[one.model].has_access(one.operation)]


def _wanted(operator: Records, policy: Policy) -> Iterator[Lack]:
    """A rule that only serves the tools adds to their replies, which can do without it."""
    for grant in policy.grants.values():
        changes = (*grant.write, *grant.actions, *grant.after_confirmation)
        granted = {"read": grant.searchable, "write": changes, "create": grant.create}
        yield from (Lack(grant.model, grant.model, name) for name in granted if granted[name])
    for tool in reach.tools(operator.env, policy):
        if tool.level is Level.DRAFT:
            written = needs.written_by(operator.env, tool)
            yield from (Lack(tool.name, model, "create") for model in written[:1])
        else:
            yield from (Lack(tool.name, model, "read") for model in list(tool.reads)[:1])


def warning(operator: Records, policy: Policy) -> str | None:
    if not (found := lacking(operator, policy)):
        return None
    return str(
        operator.env._(
            "%(person)s lacks rights in Odoo that this agent needs, on: %(models)s. Acting for"
            " them, it can do only part of what its page lists.",
            person=operator.name,
            models=labels.of_models(operator.env, (one.model for one in found)),
        )
    )
