"""What a proposal is called, in its reader's language and within their rights."""

from dataclasses import replace

from ..core.text import cut
from ..executor.plan import Plan
from ..executor.sections import Section, name_of, sections, url_of
from ..orm.types import Env, Records
from . import approvers, stored

MAX_TITLE = 200
MAX_NAMED = 4


def reader(proposal: Records) -> Env:
    """The reader's rights, in the proposal's company if that is theirs."""
    env, own = proposal.env, proposal._gateway_sudo()
    in_company = own.company_id in own.env.user.company_ids
    return approvers.env_of(own, own.env.user) if in_company and not env.su else env


def change(proposal: Records, plan: Plan) -> list[Section]:
    if not approvers.is_intact(proposal):
        return sections(reader(proposal), plan.diff)
    return approvers.change_of(proposal).sections(reader(proposal), plan)


def title(proposal: Records) -> str:
    """It holds no business data."""
    env, own = proposal.env, proposal._gateway_sudo()
    if own.undone_id:
        return str(env._("Undo %s", title(own.undone_id)))
    if own.op == stored.UNDO or not approvers.is_intact(own):
        return str(own.name)
    return cut(stored.operation_of(own).title(env, stored.plan_of(own)), MAX_TITLE)


def made(proposal: Records) -> list[tuple[str, str]]:
    """The name and link of each new record that the reader may open."""
    found = (record.with_env(reader(proposal)).exists() for record in stored.made(proposal))
    return [(name_of(one), url_of(one)) for one in found if one and one.has_access("read")]


def subject(proposal: Records) -> str:
    plan = stored.plan_of(proposal)
    if len(plan.diff) == 1 and (new := made(proposal)):
        return cut(new[0][0], 120)
    first = change(proposal, replace(plan, diff=plan.diff[:MAX_NAMED]))[:MAX_NAMED]
    more = f" +{len(plan.diff) - MAX_NAMED}" if len(plan.diff) > MAX_NAMED else ""
    names = (f"{one.title} ({one.party})" if one.party else one.title for one in first)
    return cut("; ".join(dict.fromkeys(names)), 120) + more


def gist(proposal: Records) -> str:
    """The values that decide, on one line: before and after, or the amount and discount."""
    env, plan = proposal.env, stored.plan_of(proposal)
    first = change(proposal, replace(plan, diff=plan.diff[:1]))[:1]
    text = "; ".join(section.gist or _changes(env, section) for section in first)
    more = " " + env._("and %s more", len(plan.diff) - 1) if len(plan.diff) > 1 else ""
    return cut(text, MAX_TITLE) + more


def _changes(env: Env, section: Section) -> str:
    def brief(text: str | None) -> str:
        return cut(" ".join(text.split()), 60) if text else str(env._("empty"))

    return "; ".join(
        f"{row.label}: {brief(row.new)}"
        if section.is_new
        else f"{row.label}: {brief(row.old)} → {brief(row.new)}"
        for row in section.rows
        if not row.hidden and row.old != row.new
    )
