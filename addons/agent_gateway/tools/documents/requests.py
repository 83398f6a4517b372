"""What becomes of a request: a preview, a draft, or a proposal for one."""

import contextlib

from ...kernel.approval import filing
from ...kernel.core.canonical import Json
from ...kernel.door import quotas
from ...kernel.executor import watch
from ...kernel.orm.savepoints import all_or_nothing
from . import copies, drafting, limits, replies
from .kit import Kit


def preview(kit: Kit, request: Json) -> Json:
    kit.call.rows_read += len(request["lines"])
    quotas.check_rows(kit.call, kit.call.rows_read)
    drafting.check(kit, request)
    values = {**_foreseen(kit, request), "name": None}
    kit.call.touched(kit.spec.model, [])
    return {
        kit.spec.key: replies.masked(kit.unapproved(), values),
        "beyond_limits": limits.exceeded(kit, request, lambda: values),
        "warnings": copies.warnings(kit, values, request.get("copy_from")),
    }


def _foreseen(kit: Kit, request: Json) -> Json:
    """The plain values that the request would lead to."""
    if not drafting.existing(kit, request):
        draft = drafting.unsaved(kit, request)
        return replies.of_draft(kit, draft, draft[kit.spec.lines.field])
    with watch.dry_run(kit.call) as trace:
        return replies.of_draft(kit, *drafting.store(kit, request, trace))


def draft_or_propose(kit: Kit, request: Json) -> Json:
    call, spec = kit.call, kit.spec
    drafting.lock(kit, request)
    drafting.check(kit, request, writing=True)
    is_own = drafting.is_own(kit, request)
    if is_own and not limits.exceeded(kit, request, lambda: _foreseen(kit, request)):
        with contextlib.suppress(watch.NeedsPerson), all_or_nothing(call.env):
            with call.writing(1) as trace:
                draft, _lines = drafting.store(kit, request, trace)
                limits.check_stored(kit, draft)
                drafting.hand_over(kit, draft, request)
            copied = {"copy_from": request["copy_from"]} if "copy_from" in request else {}
            return {spec.own_id: draft.id, **copied}
    proposal = call.env["agent.proposal"]._propose(call, spec.noun, spec.model, request)
    return {"proposal_id": proposal.id}


def show(kit: Kit, kept: Json) -> Json:
    """The reply for what ``draft_or_propose`` returned."""
    call, spec = kit.call, kit.spec
    if spec.own_id in kept:
        values = replies.stored(kit, kept[spec.own_id], kit.pack._draft_fields(), spec.lines.keys)
        found = copies.warnings(kit, values, kept.get("copy_from"))
        return {spec.key: replies.linked(kit, values), "warnings": found}
    proposal = filing.show(call.env["agent.proposal"], call, kept["proposal_id"])
    return {"proposal": proposal, "warnings": proposal.pop("warnings", [])}
