"""The groups of an agent's user: those that the gateway manages, and the Extra Groups."""

from collections.abc import Iterable, Iterator

from .. import compat
from ..core.canonical import Json
from ..core.sentences import _lt
from ..core.text import quote, suggest
from ..declarations.installed import installed
from ..orm.types import Env, Records
from . import patterns
from .reader import Path, Problem
from .rights import FORBIDDEN_GROUPS

# Odoo 18 gives this one to every user of several companies.
_AUTOMATIC = "base.group_multi_company"
_EVERY_RECORD = ("", "[]", "[(1,'=',1)]")


def of_tools(env: Env, names: Iterable[str]) -> Records:
    tools = installed(env).tools
    xml_ids = {xml_id for name in names for xml_id in tools[name].groups}
    # While an addon is being installed, its tools exist before its groups do.
    groups = (env.ref(xml_id, raise_if_not_found=False) for xml_id in xml_ids)
    return env["res.groups"].union(*filter(None, groups))


def managed(agent: Records) -> Records:
    return agent.group_id | of_tools(agent.env, installed(agent.env).tools)


def extra(agent: Records) -> Records:
    """Without the groups that they imply, so that taking one off takes those off too."""
    # sudo: gateway administrators see the list, though they cannot read users' groups.
    agent = agent.sudo()
    own = managed(agent)
    held = agent.user_id[compat.USER_GROUPS] - own - agent.env.ref(_AUTOMATIC)
    return held - compat.implied_by(held | own)


def with_implied(groups: Records) -> Records:
    return groups | compat.implied_by(groups)


def is_forbidden(group: Records) -> bool:
    return any(group.env.ref(xml_id) in with_implied(group) for xml_id in FORBIDDEN_GROUPS)


def by_name(groups: Records) -> dict[str, Records]:
    """A group made in the forms has no XML id, and goes by its full name."""
    xml_ids = groups.get_external_id()
    return {xml_ids[group.id] or group.with_context(lang=None).full_name: group for group in groups}


def named(env: Env, names: list[str]) -> Records:
    known = by_name(env["res.groups"].search([])) if names else {}
    return env["res.groups"].union(*(known[name] for name in names))


def resolve(env: Env, names: list[str], path: Path) -> Iterator[Problem]:
    """Put the names of groups in Odoo's spelling, in place, and report the unknown ones."""
    known = by_name(env["res.groups"].search([])) if names else {}
    spellings = {name.casefold(): name for name in known}
    for position, name in enumerate(names):
        names[position] = name if name in known else spellings.get(name.casefold(), name)
        if names[position] not in known:
            message = f"There is no group {quote(name)}.{suggest(name, known)}"
            yield Problem((*path, position), message)


def problems(env: Env, document: Json) -> Iterator[Problem]:
    names = document.get("groups", [])
    yield from resolve(env, names, ("groups",))
    known = by_name(env["res.groups"].search([])) if names else {}
    for position, name in enumerate(names):
        if name in known and is_forbidden(known[name]):
            message = _lt(
                "%(group)s administers access rights, approves or audits, as no agent may.",
                group=name,
            )
            yield Problem(("groups", position), message)


def narrowed_by(groups: Records) -> set[str]:
    """Business models of which a user with these groups sees only some records.

    Odoo applies no group's record rule to a user without such groups, and joins them with OR.
    """
    if not groups:
        return set()
    held = [("groups", "in", with_implied(groups).ids), ("perm_read", "=", True)]
    return {
        model.model
        for model, rules in groups.env["ir.rule"].search(held).grouped("model_id").items()
        if not patterns.matches(model.model, (*patterns.MODELS, *patterns.REFERENCE_MODELS))
        and not any(_plain(rule.domain_force) in _EVERY_RECORD for rule in rules)
    }


def _plain(domain: str | None) -> str:
    return "".join((domain or "").replace('"', "'").split())
