"""A new lead. It never changes the contact that it is for."""

from odoo.addons.agent_gateway import api

from .deals import KEYS, LEAD, scope

_TEXTS = {key: api.schema.text() for key in ("contact_name", "company_name", "email", "phone")}
ARGUMENTS = api.schema.arguments(
    {"name": api.schema.text("What it is about."), "idempotency_key": api.schema.IDEMPOTENCY_KEY},
    {
        "customer_id": api.schema.record_id(),
        "customer": api.schema.text("An existing one."),
        **_TEXTS,
        "expected_revenue": api.schema.number(minimum=0, maximum=10**12),
        "expected_closing": api.schema.day(),
        "note": api.schema.text(max_length=2000),
    },
)
# Odoo would copy these to the customer's own record.
_WRITTEN_THROUGH = ("email", "phone")


def create(call: api.Call, given: api.Json) -> api.Json:
    leads, partners = call.scope(LEAD), call.scope(api.PARTNER)
    leads.check("create")
    values = {name: given[key] for name, key in KEYS.items() if key in given and key != "customer"}
    for name in values:
        if not leads.may_access(name, "write") or (name not in leads.readable):
            raise api.Refusal("policy_denied", f"The policy denies {name}, so it cannot be set.")
        if isinstance(values[name], str) and values[name].lstrip().startswith(("=", "@")):
            raise api.invalid(f"{KEYS[name]} cannot start with = or @, as a formula does.")
    alike, noted = api.duplicates.alike(call, leads, values), []
    if partner_id := api.parties.meant(partners, given, "customer"):
        values["partner_id"] = partners.get(partner_id).id
        noted = [key for key in _WRITTEN_THROUGH if key in given]
        values = {name: value for name, value in values.items() if KEYS[name] not in noted}
        if leads.shows("partner_id") and leads.can_filter("stage_id"):
            contacts = api.parties.with_contacts(partners, partner_id)
            same = [("partner_id", "in", contacts), "!", ("stage_id.is_won", "=", True)]
            alike["partner_id"] = leads.search(same, order="id desc", limit=3).ids
    note = "\n".join([*filter(None, [given.get("note")]), *(f"{k}: {given[k]}" for k in noted)])
    payload = {"values": values, "note": note}
    kept = call.env["agent.proposal"]._submit(call, "lead", LEAD, payload)
    return dict(kept) if "proposal_id" in kept else {**kept, "alike": alike, "noted": noted}


class NewLead(api.NewRecord):
    """Its payload also has the ``note`` that is logged on it."""

    def fixed_values(self, call: api.Call) -> api.Json:
        return {"user_id": call.caller.operator_id or False, "company_id": call.caller.company_id}

    def run(self, call: api.Call, trace: api.Trace) -> list[api.Records]:
        written = super().run(call, trace)
        api.notes.log(call, written[0], self.payload["note"])
        return written

    def kept(self, written: list[api.Records]) -> api.Json:
        return {"lead_id": written[0].id}


def warnings(call: api.Call, alike: api.Json, noted: list[str]) -> list[api.Json]:
    found = list(api.duplicates.warnings(scope(call), alike))
    if noted:
        message = f"The customer's own {' and '.join(noted)} stay. What you gave is in a note."
        found.append({"code": "contact_kept", "message": message})
    return found
