"""A person's waiting proposals: what each row says, and what follows a decision."""

from collections.abc import Mapping

from odoo import fields

from ..kernel.approval import (
    approvers,
    claims,
    forecast,
    naming,
    selection,
    sources,
    stored,
    targets,
)
from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records
from . import trail

MAX_LINKS = 10


def waits_for_reader(proposal: Records) -> bool:
    if stored.status(proposal) != "pending" or not proposal.approval_required or proposal.obstacle:
        return False
    own = proposal._gateway_sudo()
    if own.op != stored.UNDO and own.operator_id.id == own.env.uid:
        return True
    return approvers.first_in_line(own).ids in ([], [own.env.uid])


def attention(proposals: Records) -> dict[int, str]:
    """By id, the weightiest reason to open a proposal before approving it."""
    found, conflicts = {}, claims.open_conflicts(proposals)
    for proposal in proposals.filtered(lambda one: stored.status(one) in stored.OPEN):
        ahead = forecast.of(proposal, at_a_glance=True)
        if ahead.is_lost or ahead.stale_rows:
            found[proposal.id] = "stale"
        elif proposal.id in conflicts:
            found[proposal.id] = "conflict"
        elif any(source["values"] for source in sources.of(proposal)):
            found[proposal.id] = "outside"
    return found


def about(proposals: Records, record: Records) -> list[Json]:
    """The proposals that wait on a record, with a link to those that the reader may open."""
    record.check_access("read")
    tags = [targets.tag(one._name, i) for one in trail.same_thing(record) for i in one.ids]
    domain = [
        ("state", "in", stored.OPEN),
        ("expires_at", ">", fields.Datetime.now()),
        ("company_id", "in", record.env.user.company_ids.ids),
        *["|"] * (len(tags) - 1),
        *(("targets", "like", tag) for tag in tags),
    ]
    waiting = proposals._gateway_sudo().search(domain, limit=MAX_LINKS)
    readable = proposals.search([("id", "in", waiting.ids)]) if waiting else proposals
    return [
        {"id": one.id, "title": one.title if one in readable else None}
        for one in waiting.with_env(proposals.env)
    ]


def approved(proposals: Records, problems: Mapping[Records, str]) -> Json:
    """What the approver is told after the click."""
    env, done = proposals.env, proposals.filtered(lambda one: one not in problems)
    is_left_to_agent = "approved" in done.mapped("state")
    if len(proposals) > 1:
        lines = [env._("Approved: %s.", len(done))]
    else:
        lines = [env._("Approved.") if is_left_to_agent else env._("Approved and applied.")] * len(
            done
        )
    if is_left_to_agent:
        lines.append(env._("The agent has yet to apply it."))
    for proposal in done.filtered(stored.left_out):
        names = {"id": proposal.id, "rows": selection.listed(stored.left_out(proposal))}
        lines.append(env._("Left out of #%(id)s: row %(rows)s.", **names))
    for proposal, problem in problems.items():
        lines.append(_named(proposals, proposal, f"{env._('Not applied.')} {problem}"))
    title = env._("Not applied: %(count)s of %(all)s", count=len(problems), all=len(proposals))
    shown = _notice(proposals, lines, has_problems=bool(problems))
    return {**shown, "params": {**shown["params"], "title": title}} if problems and done else shown


def rejected(proposals: Records, problems: Mapping[Records, str]) -> Json:
    lines = [proposals.env._("Rejected: %s.", len(proposals) - len(problems))]
    lines += [_named(proposals, proposal, problem) for proposal, problem in problems.items()]
    return _notice(proposals, lines, has_problems=bool(problems))


def dismissed(proposal: Records) -> Json:
    return _notice(proposal, [proposal.env._("Closed. Nothing was changed.")], has_problems=False)


def _named(proposals: Records, proposal: Records, text: str) -> str:
    return f"#{proposal.id}: {naming.subject(proposal)}. {text}" if len(proposals) > 1 else text


def _notice(proposals: Records, lines: list[str], *, has_problems: bool) -> Json:
    links = [link for one in proposals for link in naming.made(one)][:MAX_LINKS]
    then: Json = {"type": "ir.actions.act_window_close"}
    if not has_problems and (following := _following(proposals)):
        then = {"type": "ir.actions.client", "tag": "agent_gateway.open_next"}
        then["params"] = {"id": following.id}
        links.append((f"#{proposals.id}", f"/odoo/agent-proposals/{proposals.id}"))
    # The browser puts a link in place of each %s, so they come before any record's name.
    lines = [*lines[:1], ", ".join(["%s"] * len(links)), *lines[1:]] if links else lines
    params = {
        "type": "warning" if has_problems else "success",
        "message": " ".join(lines),
        "links": [{"label": name, "url": url} for name, url in links],
        "sticky": has_problems,
        "next": then,
    }
    return {"type": "ir.actions.client", "tag": "display_notification", "params": params}


def _following(decided: Records) -> Records | None:
    """The next in the inbox's order, if the decision was made on a proposal's own page."""
    if len(decided) != 1 or not decided.env.context.get("open_next"):
        return None
    waiting = decided.search([("state", "=", "pending"), ("id", "!=", decided.id)])
    in_turn = waiting.sorted(lambda one: (one.id > decided.id, -one.id))
    return next((one for one in in_turn if one.waits_for_me), None)
