"""From an agent's request to a draft, as the agent's user.

A request holds ``lines``, and either the party's id for a new draft or the id of a draft to add
them to. A revision has ``change`` and ``remove`` too. None holds a price, a tax, a state or a
company.
"""

from odoo import fields
from odoo.fields import Command

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid
from ...kernel.declarations.contacts import PARTNER
from ...kernel.executor import snapshots
from ...kernel.executor.operation import moved_to_level_2
from ...kernel.executor.trace import Trace
from ...kernel.orm.types import Records
from ...kernel.policy import meaning
from ..chatter import notes
from . import cautions, options, revising
from .kit import Kit

MAX_LINES = 200


def existing(kit: Kit, request: Json) -> Records:
    """The draft that a request adds to, if any."""
    return kit.documents.model.browse(request.get(kit.spec.own_id))


def is_own(kit: Kit, request: Json) -> bool:
    draft = existing(kit, request)
    return not draft or draft.create_uid.id == kit.call.caller.user_id


def lock(kit: Kit, request: Json) -> None:
    """Before anything is checked: a confirmation or another line must not slip in after."""
    if draft := existing(kit, request):
        kit.documents.get(draft.id)
        kit.call.touched(kit.spec.model, draft.ids)
        if "change" not in request and not is_own(kit, request):
            message = "Lines are added only to drafts that this agent created. Ask a person."
            raise Refusal("policy_denied", message)
        snapshots.lock(draft)
        draft.invalidate_recordset()


def check(kit: Kit, request: Json, *, writing: bool = False) -> None:
    spec, draft = kit.spec, existing(kit, request)
    for scope in (kit.documents, kit.lines):
        scope.check("create" if writing else "read")
    party = _check_draft(kit, draft) if draft else kit.parties.get(request[spec.party_id])
    cautions.check(party | party.parent_id, spec.party.caution, f"This {spec.party.key}")
    kit.pack._check_party(party)
    options.check(kit, request, party)
    count = len(draft[spec.lines.field]) + len(request["lines"]) - len(request.get("remove", ()))
    if request["lines"] and count > MAX_LINES:
        raise Refusal("too_large", f"An agent's draft takes at most {MAX_LINES} lines.")
    _check_lines(kit, request["lines"])
    if "change" in request:
        revising.check(kit, draft, request)
    if not draft:
        header = {spec.party.field, spec.owner.field, "company_id", *options.given(kit, request)}
        options.check_required(kit.documents.model, header)
    if request["lines"]:
        options.check_required(kit.lines.model, {spec.lines.parent, spec.lines.quantity})


def _is_draft(document: Records) -> bool:
    return document.state == "draft" and not ("locked" in document and document.locked)


def _check_draft(kit: Kit, draft: Records) -> Records:
    """Returns the draft's party."""
    spec, operator = kit.spec, kit.call.operator_env
    if not _is_draft(draft):
        message = f"This {spec.key} is no longer a draft. Only a person can change it."
        raise Refusal("invalid_state", message)
    if operator is not None and not draft.with_env(operator).has_access("write"):
        raise Refusal("policy_denied", f"The key's operator may not change this {spec.key}.")
    if party := kit.parties.among(draft[spec.party.field].ids):
        return party
    message = f"This {spec.key}'s {spec.party.key} is outside this agent's scope."
    raise Refusal("policy_denied", message)


def _check_lines(kit: Kit, lines: list[Json]) -> None:
    offered, model = kit.spec.products, kit.lines.model
    ids = [line["product_id"] for line in lines if "product_id" in line]
    found = {p.id: p for p in kit.products.search([("id", "in", ids), *offered.domain])}
    quantity = model._fields[kit.spec.lines.quantity]
    for number, line in enumerate(lines, 1):
        if "display_type" in line:
            continue
        if line["product_id"] not in found:
            raise Refusal(
                "not_found",
                f"No {offered.adjective} product with id {line['product_id']} is available to this"
                f" agent (line {number}). Search for the product instead of guessing its id.",
            )
        if quantity.convert_to_cache(line["quantity"], model) <= 0:
            raise invalid(f"The quantity of line {number} must be more than 0 when rounded.")
        cautions.check(found[line["product_id"]], offered.caution, f"The product of line {number}")
        kit.pack._check_product(found[line["product_id"]], number)


def header_values(kit: Kit, request: Json) -> Json:
    """A new draft without its lines. Odoo computes the rest, as it does in the form."""
    call, spec = kit.call, kit.spec
    party = call.env[PARTNER].browse(request[spec.party_id])
    return {
        spec.party.field: party.id,
        "company_id": call.caller.company_id,
        "state": "draft",  # A user-defined default could say otherwise.
        spec.owner.field: _owner(kit, party),
        spec.reference: False,
        **options.given(kit, request),
    }


def _owner(kit: Kit, party: Records) -> int | bool:
    """The operator, or the party's own person if that is still someone of this company."""
    operator = kit.call.caller.operator_id or False
    if operator and not kit.spec.party_chooses_owner:
        return operator
    # sudo: an agent's user may not read users. Only the id is taken, as Odoo's form takes it.
    for user in kit.pack._people_in_charge(party.sudo()):
        if user.active and not user.share and kit.call.caller.company_id in user._get_company_ids():
            return int(user.id)
    return operator


def new_lines(kit: Kit, request: Json, header: Json | None = None) -> list[Json]:
    """The values of the lines that a request adds."""
    document = existing(kit, request) or kit.documents.model.new(
        {**_defaults(kit), **(header or kit.pack._header_values(kit.call, request))}
    )
    given = options.given(kit, request)
    shared = (path.partition(".")[2] for path in meaning.profile(document).to_lines)
    days = {name: given[name] for name in shared if name in given}
    return [_line_values(kit, document, line, days) for line in request["lines"]]


def _line_values(kit: Kit, document: Records, line: Json, shared: Json) -> Json:
    own = kit.spec.lines
    if "display_type" in line:
        return {"display_type": line["display_type"], "name": line["text"], own.quantity: 0}
    values = {"product_id": line["product_id"], own.quantity: line["quantity"]}
    if "unit_id" in line:
        values[own.unit] = line["unit_id"]
    if line.get("discount"):  # Otherwise the pricelist's own discount stays.
        values["discount"] = line["discount"]
    values = {**kit.pack._line_values(kit.call, document, values), **shared}
    if line.get("note"):
        values["name"] = revising.described(kit, document, values, line["note"])
    return values


def _new_values(kit: Kit, request: Json) -> Json:
    header = kit.pack._header_values(kit.call, request)
    lines = new_lines(kit, request, header)
    return {**header, kit.spec.lines.field: list(map(Command.create, lines))}


def _defaults(kit: Kit) -> Json:
    return dict(kit.documents.model.default_get([kit.spec.date, *kit.spec.pricing]))


def unsaved(kit: Kit, request: Json) -> Records:
    """A new draft in memory alone: it takes no number and starts no automation."""
    return kit.documents.model.new({**_defaults(kit), **_new_values(kit, request)})


def store(kit: Kit, request: Json, trace: Trace) -> tuple[Records, Records]:
    """Returns the draft and its new lines."""
    call, own = kit.call, kit.spec.lines
    if draft := existing(kit, request):
        last = max(draft[own.field].mapped("sequence"), default=10)
        new = new_lines(kit, request)
        if "change" in request:
            revising.store(kit, draft, request, trace)
        lines = kit.lines.model.create([{**v, own.parent: draft.id, "sequence": last} for v in new])
        trace.about("draft", draft, ())
    else:
        values = _new_values(kit, request)
        draft = kit.documents.model.create({**kit.pack._new_values(call), **values})
        lines = draft[own.field]
        trace.about("draft", draft, [name for name in values if values[name]])
    trace.about("draft", lines, ("product_id", own.quantity, "discount", "name"))
    call.flush()
    if not _is_draft(draft):
        raise moved_to_level_2()
    changed = lines.browse(one["line_id"] for one in request.get("change", ()))
    for scope, records in ((kit.documents, draft), (kit.lines, lines | changed)):
        if scope.grant.domain or scope.grant.active or call.operator_env is not None:
            if len(scope.among(records.ids)) < len(records):
                message = f"This {kit.spec.noun} would lie outside this agent's scope."
                raise Refusal("policy_denied", message)
            scope.check("create", records)
    return draft, lines


def hand_over(kit: Kit, draft: Records, request: Json) -> None:
    """Give a new draft the agent's note, and the person in charge an activity."""
    if existing(kit, request):
        return
    # sudo: an agent's user may neither post nor schedule. The note is internal, and neither it nor
    # the activity sends any mail.
    draft = draft.sudo().with_context(mail_activity_quick_update=True)
    if note := request.get("note"):
        notes.log(kit.call, draft, note)
    for owner in draft[kit.spec.owner.field] or _stand_ins(kit, draft):
        draft.activity_schedule(
            "mail.mail_activity_data_todo",
            date_deadline=fields.Date.context_today(draft),
            summary=draft.with_context(lang=owner.lang).env._("Review an agent's draft"),
            user_id=owner.id,
        )


def _stand_ins(kit: Kit, draft: Records) -> Records:
    """Who hears of a draft that nobody is in charge of: its approver, or else the named ones."""
    users, logins = draft.env["res.users"], kit.call.policy.document["approvers"]
    if kit.call.approver_id:
        return users.browse(kit.call.approver_id)
    named = [("login", "in", logins), ("company_ids", "in", kit.call.caller.company_id)]
    found = users.search(named) if logins else users
    return found.filtered(lambda user: draft.with_user(user).has_access("read"))
