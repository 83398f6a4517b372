"""What is refused before a change is tried. ``verdicts.py`` judges what it then turns out to do."""

from collections.abc import Collection, Iterator

from .. import compat
from ..core.errors import Refusal, never_possible
from ..orm import twins
from ..orm.types import Records
from ..policy import meaning
from ..scope.call import Call
from ..scope.scope import Scope
from . import snapshots

_MARKERS = ("company_id", "currency_id")
# With these a portal user would sign in as someone else, or see another customer's documents.
_FAMILY_FIELDS = frozenset({"parent_id", "is_company", "company_type"})


def markers(records: Records) -> list[snapshots.Snapshot]:
    """The values that would change if these records, or their documents, moved to level 2."""
    taken = []
    for group in (records, *meaning.documents(records)):
        marking = {*_MARKERS, *meaning.state_fields(group), *meaning.archive_flags(group)}
        guessing = not meaning.has_profile(group)
        names = [
            name
            for name, field in group._fields.items()
            if field.store and (name in marking or (guessing and meaning.is_stage(group, field)))
        ]
        # sudo: the values are compared and never shown, and field groups must not hide a move.
        taken.append(snapshots.take(group.sudo(), names))
    return taken


def check_records(call: Call, records: Records, names: Collection[str]) -> None:
    """Refuse a change to ``names`` on these records if it is level 2 or reaches too far."""
    check_itself(records, names)
    for name in names:
        for reached, through in _written_through(records, name):
            _check_reached(call, reached - records if through is None else reached, name, through)


def check_open(records: Records) -> None:
    """Refuse a document, or a line of one, that has left its draft states."""
    if model := meaning.closed_document(records):
        message = f"This {model} is no longer a draft. Only a person can change it."
        raise Refusal("invalid_state", message)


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
