"""Checks of the records that a change is about. ``verdicts.py`` judges all else that it does."""

from collections.abc import Collection, Iterator

from .. import compat
from ..core.canonical import Json
from ..core.errors import Refusal, never_possible
from ..orm import twins
from ..orm.types import Records
from ..policy import meaning
from ..scope.call import Call
from ..scope.scope import Scope
from . import snapshots
from .operation import moved_to_level_2
from .plan import Plan
from .trace import Trace

MARKERS = ("company_id", "currency_id")
# With these a portal user would sign in as someone else, or see another customer's documents.
_FAMILY_FIELDS = frozenset({"parent_id", "is_company", "company_type"})


def markers(record: Records) -> Json:
    """The values of a new record that would differ if it were born at level 2, or elsewhere."""
    marking = {*MARKERS, *meaning.state_fields(record), *meaning.archive_flags(record)}
    guessing = not meaning.has_profile(record)
    names = [
        name
        for name, field in record._fields.items()
        if field.store and (name in marking or (guessing and meaning.is_stage(record, field)))
    ]
    # sudo: the values are compared and never shown, and field groups must not hide a move.
    return snapshots.take(record.sudo(), names)[record.id]


def check_new_records(call: Call, trace: Trace) -> None:
    """Record rules and a rule's domain can be checked only on a record that exists."""
    for model in dict.fromkeys(subject.model for subject in trace.subjects):
        new = (trace.own(model) & trace.created[model]) - trace.deleted[model]
        if new and (grant := call.policy.grant_of(model)):
            scope = Scope(call, grant)
            if len(records := scope.among(new)) < len(new):
                message = f"The new {model} would lie outside this agent's scope."
                raise Refusal("policy_denied", message)
            scope.check("create", records)


def check_as_planned(plan: Plan, now: Plan) -> None:
    """Refuse unless what is stored is what the proposal promised."""
    changes = [
        (e["changes"], later["changes"]) for e, later in zip(plan.diff, now.diff, strict=True)
    ]
    for promised, stored in (*changes, (plan.terms, now.terms)):
        for name in (n for n in promised if stored.get(n, {}).get("to") != promised[n]["to"]):
            raise Refusal(
                "business_rule",
                f"An automation in Odoo would store another {name} than the approved one,"
                " so nothing was changed.",
            ).because("automation")
    for promised, stored in zip(plan.markers, now.markers, strict=False):
        if any(promised.get(name, value) != value for name, value in stored.items()):
            raise moved_to_level_2()


def check_records(call: Call, records: Records, names: Collection[str]) -> None:
    """Refuse a change to ``names`` on these records if it is level 2 or reaches too far."""
    check_open(records)
    check_reach(call, records, names)


def check_reach(call: Call, records: Records, names: Collection[str]) -> None:
    """This much is checked again afterwards, since new values can link the records to others."""
    check_contacts(records, names)
    for name in names:
        for reached, through in _written_through(records, name):
            _check_reached(call, reached - records if through is None else reached, name, through)


def check_open(records: Records) -> None:
    """Refuse a document, or a line of one, that has left its draft states."""
    if model := meaning.closed_document(records):
        message = f"This {model} is no longer a draft. Only a person can change it."
        raise Refusal("invalid_state", message).because("closed")


def check_itself(records: Records, names: Collection[str]) -> None:
    """Refuse records that no agent may change in this way, whatever its scope."""
    check_open(records)
    check_contacts(records, names)


def check_contacts(partners: Records, names: Collection[str]) -> None:
    """Refuse the contacts of logins and companies. Records of other models pass."""
    if partners._name != "res.partner":
        return
    # sudo: only to learn whether a login or a company hangs on these partners.
    env = partners.sudo().with_context(active_test=False).env
    users = env["res.users"].search([("partner_id", "in", partners.ids)])
    staff = users.filtered(lambda user: not user._is_portal())
    if staff or env["res.company"].search_count([("partner_id", "in", partners.ids)]):
        raise never_possible("This contact is one of the database's own companies or users.")
    if _FAMILY_FIELDS.intersection(names):
        roots = env["res.partner"].search([("id", "parent_of", partners.ids)])
        users |= env["res.users"].search([("partner_id", "child_of", roots.ids)])
    if users and {"email", *_FAMILY_FIELDS}.intersection(names):
        message = "This change could alter who signs in to the portal, or what they see there."
        raise never_possible(message)


def _written_through(records: Records, name: str) -> Iterator[tuple[Records, str | None]]:
    """Other records that a write of this field can reach, whatever its value.

    Each comes with the field written there, or None where it is the same field of the same model.
    """
    # sudo: the point is to find the records that the agent cannot see. Only their ids are used.
    records = records.sudo()
    env, field = records.env, records._fields[name]
    if field.inherited:
        link = field.related.split(".")[0]
        yield records.search([(link, "in", records[link].ids)]), None
    elif field.inverse:
        for path in env.registry.field_depends[field]:
            *steps, last = twins.path_fields(env, records._name, path)
            same_thing = records._name in env[last.model_name]._inherits
            if steps and last.type == field.type and not last.readonly and not same_thing:
                yield records.mapped(".".join(step.name for step in steps)), last.name
    if records._name == "res.partner":
        yield _synced_partners(records, name), None


def _synced_partners(partners: Records, name: str) -> Records:
    reached = partners.browse()
    if name in partners._address_fields():
        if compat.PARTNER_SYNCS_UPWARDS:
            reached |= partners.filtered(lambda partner: partner.type == "contact").parent_id
        reached |= (partners | reached).child_ids.filtered(lambda child: child.type == "contact")
    if name in partners._commercial_fields():
        roots = partners.commercial_partner_id
        if not compat.PARTNER_SYNCS_UPWARDS:
            roots &= partners
        reached |= partners.search([("commercial_partner_id", "in", roots.ids)])
    return reached


def _check_reached(call: Call, reached: Records, name: str, through: str | None) -> None:
    if not reached:
        return
    grant = call.policy.grants.get(reached._name)
    if grant and (through is None or through in grant.write):
        scope = Scope(call, grant)
        found = scope.search([("id", "in", reached.ids)])
        if len(found) == len(reached):
            scope.check("write", found)
            check_itself(found, [through or name])
            return
    raise Refusal(
        "policy_denied",
        f"{name} is also written to a linked {reached._name} that this agent may not change.",
    )
