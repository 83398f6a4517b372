"""From an agent's request to a draft, as the agent's user.

A request holds ``lines``, and either the party's id for a new draft or the id of a draft to add
them to. A revision has ``change`` and ``remove`` too. None holds a tax, a state or a company.
"""

from typing import NamedTuple

from odoo.fields import Command

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid, operator_lacks
from ...kernel.declarations.contacts import PARTNER
from ...kernel.executor import authorship, copied_files, form, notes, snapshots
from ...kernel.executor.trace import Trace
from ...kernel.orm.types import Records
from ...kernel.policy import meaning
from ...kernel.scope import colleagues
from . import cautions, options, party_codes, prices, revising, units
from .kit import Kit
from .problems import Problems

MAX_LINES = 200


class Built(NamedTuple):
    draft: Records
    agreed: list[prices.Comparison]
    """The prices that the request proposes."""
    differing: list[prices.Comparison]
    """Those that it expected, and that Odoo does not give."""


def existing(kit: Kit, request: Json) -> Records:
    """The draft that a request adds to, if any."""
    return kit.documents.model.browse(request.get(kit.spec.own_id))


def is_own(kit: Kit, request: Json) -> bool:
    draft = existing(kit, request)
    return not draft or authorship.is_own(kit.call, draft)


def lock(kit: Kit, request: Json) -> None:
    """Before anything is checked: a confirmation or another line must not slip in after."""
    if draft := existing(kit, request):
        kit.documents.get(draft.id)
        kit.call.touched(kit.spec.model, draft.ids)
        if "change" not in request and draft.create_uid.id != kit.call.caller.user_id:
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
    prices.check(kit, request)
    for line in (*request["lines"], *request.get("change", ())):
        if spec.code_key in line:
            party_codes.check(kit, line[spec.code_key])
    check_lines(kit, dict(enumerate(request["lines"], 1)), Problems())
    files(kit, request)
    if "change" in request:
        revising.check(kit, draft, request)
    if request["lines"] and not form.has_custom_onchange(kit.lines.model):
        options.check_required(kit.lines.model, {spec.lines.parent, spec.lines.quantity})


def files(kit: Kit, request: Json) -> list[Records]:
    ids = request.get("attachment_ids")
    return copied_files.permitted(kit.call, kit.spec.model, ids) if ids else []


def is_sent(draft: Records) -> bool:
    return bool(draft) and draft.state == "sent"


def _may_revise(kit: Kit, draft: Records) -> bool:
    """What has been sent is an offer, so changing it is like agreeing on a price."""
    is_open = draft.state == "draft" or (is_sent(draft) and kit.limits.get("propose_prices"))
    return bool(is_open) and not ("locked" in draft and draft.locked)


def _check_draft(kit: Kit, draft: Records) -> Records:
    """Returns the draft's party."""
    spec, operator = kit.spec, kit.call.operator_env
    if not _may_revise(kit, draft):
        message = f"This {spec.key} is no longer a draft. Only a person can change it."
        late = ", ".join(kit.documents.grant.after_confirmation)
        if late and "erp_propose_write" in kit.call.policy.tools:
            message += f" The exceptions are {late}, which erp_propose_write takes."
        raise Refusal("invalid_state", message).because("closed")
    if operator is not None and not draft.with_env(operator).has_access("write"):
        raise operator_lacks(kit.call.caller.operator, f"change this {spec.key}")
    if party := kit.parties.among(draft[spec.party.field].ids):
        return party
    message = f"This {spec.key}'s {spec.party.key} is outside this agent's scope."
    raise Refusal("policy_denied", message)


def check_lines(kit: Kit, lines: dict[int, Json], problems: Problems) -> None:
    """``lines`` are by number. The refusal also has the problems that are known already."""
    ids = [line["product_id"] for line in lines.values() if "product_id" in line]
    found = {p.id: p for p in kit.products.search([("id", "in", ids), *kit.spec.products.domain])}
    for number, line in lines.items():
        if "display_type" not in line:
            with problems.of_line(number, named=True):
                _check_line(kit, number, line, found.get(line["product_id"]))
    problems.refuse()


def _check_line(kit: Kit, number: int, line: Json, product: Records | None) -> None:
    offered, model = kit.spec.products, kit.lines.model
    if not product:
        raise Refusal(
            "not_found",
            f"No {offered.adjective} product with id {line['product_id']} is available to this"
            f" agent (line {number}). Search for the product instead of guessing its id.",
        )
    if model._fields[kit.spec.lines.quantity].convert_to_cache(line["quantity"], model) <= 0:
        raise invalid(f"The quantity of line {number} must be more than 0 when rounded.")
    cautions.check(product, offered.caution, f"The product of line {number}")
    kit.pack._check_product(product, number)


def header_values(kit: Kit, request: Json) -> Json:
    """A new draft without its lines. The form fills in the rest."""
    call, spec = kit.call, kit.spec
    party = call.env[PARTNER].browse(request[spec.party_id])
    return {
        spec.party.field: party.id,
        "company_id": call.caller.company_id,
        spec.owner.field: _owner(kit, party),
        spec.reference: False,
        **options.given(kit, request),
    }


def discounts(kit: Kit, request: Json) -> list[float]:
    """Those that the agent answers for. Ask before the draft is changed."""
    given = (line.get("discount", 0) for line in request["lines"])
    return [*given, *revising.discounts(kit, request).values()]


def _owner(kit: Kit, party: Records) -> int | bool:
    """The operator, or the party's own person if that is still someone of this company."""
    operator = kit.call.caller.operator_id or False
    if operator and not kit.spec.party_chooses_owner:
        return operator
    named = kit.pack._people_in_charge(party).ids
    present = colleagues.staff(kit.call, [("id", "in", named)]).ids if named else ()
    return next((user_id for user_id in named if user_id in present), operator)


def _new_lines(kit: Kit, request: Json, document: Records, after: int | None) -> list[Json]:
    """The values of the lines that a request adds. ``after`` is the sequence of the last one."""
    given = options.given(kit, request)
    shared = (path.partition(".")[2] for path in meaning.profile(document).to_lines)
    days = {name: given[name] for name in shared if name in given}
    place = {} if after is None else {"sequence": after}
    return [{**_line_values(kit, document, line, days), **place} for line in request["lines"]]


def _line_values(kit: Kit, document: Records, line: Json, shared: Json) -> Json:
    own = kit.spec.lines
    if "display_type" in line:
        return {"display_type": line["display_type"], "name": line["text"], own.quantity: 0}
    values = {"product_id": line["product_id"], own.quantity: line["quantity"]}
    if "unit_id" in line:
        values |= units.keeping_value(kit, document, {**values, own.unit: line["unit_id"]})
    if line.get("discount"):  # Otherwise the pricelist's own discount stays.
        values["discount"] = line["discount"]
    values = {**kit.line_values(document, values), **shared}
    if kit.spec.code_key in line:
        values[own.party_code] = party_codes.tidy(line[kit.spec.code_key])
    if line.get("note"):
        values["name"] = revising.described(kit, document, values, line["note"])
    return values


def new_values(kit: Kit, request: Json) -> tuple[Json, int]:
    """A new draft as ``create`` takes it, and how many lines precede those that a copy keeps."""
    call, field = kit.call, kit.spec.lines.field
    carried = kit.pack._carried_over(call, request) if "copy_from" in request else {}
    taken_over = carried.pop(field, [])
    given = {**carried, **kit.pack._new_values(call), **kit.pack._header_values(call, request)}
    header = form.new_values(call, kit.spec.model, given, options.given(kit, request))
    # The form can begin with a template's lines. A copy has only those of its source.
    filled = [values for _, _, values in header.pop(field, None) or ()]
    filled = [] if "copy_from" in request else filled
    last = max((line.get("sequence", 10) for line in filled), default=None)
    lines = [*filled, *_new_lines(kit, request, kit.documents.model.new(header), last)]
    return {**header, field: list(map(Command.create, [*lines, *taken_over]))}, len(lines)


def unsaved(kit: Kit, request: Json) -> Built:
    """A new draft in memory alone."""
    values, count = new_values(kit, request)
    draft = kit.documents.model.new(values)
    return _finish(kit, draft, request, draft[kit.spec.lines.field][:count])


def store(kit: Kit, request: Json, trace: Trace) -> Built:
    own, draft = kit.spec.lines, existing(kit, request)
    if draft:
        new = _revise(kit, draft, request, trace)
    else:
        values, count = new_values(kit, request)
        draft = kit.documents.model.create(values)
        if form.has_custom_onchange(draft):  # Odoo's own code has nothing to add to a new draft.
            form.follow_lines(kit.call, draft, own.field)
        trace.about("draft", draft, (kit.spec.party.field, *options.given(kit, request)))
        new = draft[own.field].sorted("id")[:count]
        trace.about("draft", new, ("product_id", own.quantity, "discount", "name"))
    built = _finish(kit, draft, request, new, trace)
    prices.note(kit, draft, built.differing)
    for file in files(kit, request):
        copied_files.attach(draft, file)
    return built


def _finish(
    kit: Kit, draft: Records, request: Json, new: Records, trace: Trace | None = None
) -> Built:
    """``new`` has the new lines, of which a template's come before those of the request."""
    own = list(new)[len(new) - len(request["lines"]) :]
    changes = request.get("change", ())
    asked = [
        *map(prices.Asked, request["lines"], own),
        *map(prices.Asked, changes, revising.touched(kit, request)),
    ]
    agreed = prices.agree(kit, draft, asked)
    kit.pack._finish(kit.call, draft, request, trace)
    return Built(draft, agreed, prices.differing(kit, draft, asked))


def _revise(kit: Kit, draft: Records, request: Json, trace: Trace) -> Records:
    """Returns the new lines."""
    call, own = kit.call, kit.spec.lines
    earlier, header = draft[own.field], options.given(kit, request)
    edits = revising.edits(kit, draft, request)
    form.write_header(call, draft, header)  # New lines follow the new terms.
    new = _new_lines(kit, request, draft, max(earlier.mapped("sequence"), default=10))
    form.write_lines(call, draft, own.field, [*edits, *map(Command.create, new)])
    added = (draft[own.field] - earlier).sorted("id")[: len(new)]
    touched = revising.touched(kit, request) | added
    trace.about("draft", draft, header)
    trace.about("draft", touched, ("product_id", own.quantity, "discount", "name"))
    if header:  # The lines follow a new day, and a new address's taxes.
        trace.about("draft", earlier, header.keys() & kit.lines.model._fields.keys())
    call.flush()
    changed = kit.lines.model.browse(one["line_id"] for one in request.get("change", ()))
    for scope, records in ((kit.documents, draft), (kit.lines, changed)):
        if scope.grant.domain and len(scope.among(records.ids)) < len(records):
            message = f"This {kit.spec.noun} would lie outside this agent's scope."
            raise Refusal("policy_denied", message)
    return added


def hand_over(kit: Kit, draft: Records, request: Json) -> None:
    """Give a new draft the agent's note, and the person in charge an activity."""
    if note := request.get("note"):
        notes.log(kit.call, draft, note)
    for owner in draft[kit.spec.owner.field] or _stand_ins(kit, draft):
        notes.ask_for_review(draft, owner)


def _stand_ins(kit: Kit, draft: Records) -> Records:
    """Who hears of a draft that nobody is in charge of: its approver, or else the named ones."""
    users, logins = draft.env["res.users"], kit.call.policy.document["approvers"]
    if kit.call.approver_id:
        return users.browse(kit.call.approver_id)
    found = colleagues.staff(kit.call, [("login", "in", logins)]) if logins else users
    return found.filtered(lambda user: draft.with_user(user).has_access("read"))
