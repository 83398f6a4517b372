"""What becomes of a request: a preview, a draft, or a proposal for one."""

from ...kernel import quotas
from ...kernel.core.canonical import Json
from ...kernel.executor import executor
from . import copies, drafting, findings, limits, replies, units
from .kit import Kit


def preview(kit: Kit, request: Json) -> Json:
    kit.call.rows_read += len(request["lines"])
    quotas.check_rows(kit.call, kit.call.rows_read)
    drafting.check(kit, request)
    with executor.rehearsal(kit.call):
        built = drafting.unsaved(kit, request)
        draft, found = built.draft, findings.of(kit, request, built)
        lines, discounts = draft[kit.spec.lines.field], drafting.discounts(kit, request)
        values = {**replies.of_draft(kit, draft, lines), "name": None}
        beyond = limits.exceeded(kit, request, draft, lines, discounts)
        rounded = [units.WARNING] if units.lose_value(kit, draft, lines) else []
    kit.call.touched(kit.spec.model, [])
    return {
        kit.spec.key: replies.masked(kit.unapproved(), values),
        "beyond_limits": beyond,
        "warnings": [
            *copies.warnings(kit, values, request.get("copy_from")),
            *findings.warnings(kit, found),
            *rounded,
        ],
    }


def draft_or_propose(kit: Kit, request: Json) -> Json:
    call, spec = kit.call, kit.spec
    return dict(call.env["agent.proposal"]._submit(call, spec.noun, spec.model, request))


def show(kit: Kit, kept: Json) -> Json:
    """The reply for what ``draft_or_propose`` returned."""
    call, spec = kit.call, kit.spec
    if "proposal_id" in kept:
        return dict(call.env["agent.proposal"]._show(call, **kept))
    line_names = (*spec.lines.keys, spec.lines.party_code)
    values = replies.stored(kit, kept[spec.own_id], kit.pack._draft_fields(), line_names)
    found = copies.warnings(kit, values, kept.get("copy_from"))
    found += findings.warnings(kit, kept)
    return {spec.key: replies.linked(kit, values), "warnings": found}
