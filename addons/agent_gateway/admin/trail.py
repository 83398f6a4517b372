"""From a record to the audit's entries about it, and from an entry to the values it replaced."""

import json
from collections.abc import Iterable, Iterator

from ..kernel.audit import old_values, subjects
from ..kernel.core.canonical import Json
from ..kernel.declarations.contacts import PARTNER
from ..kernel.executor.plan import Entry
from ..kernel.executor.sections import name_of, sections, url_of
from ..kernel.orm.types import Env, Records
from ..kernel.policy import patterns
from . import bundles

MAX_SHOWN = 500


def tags_of(audit: Records, record: Records) -> set[str]:
    """What counts as this record. For a contact, that is all that the company keeps about them."""
    if record._name != PARTNER:
        return {tag for own in same_thing(record) for tag in subjects.tags(own._name, own.ids)}
    # sudo: only ids are used, and the audit's own rules decide which entries are shown.
    env = record.sudo().with_context(active_test=False).env
    contacts = record.ids + env[PARTNER].search([("id", "child_of", record.exists().ids)]).ids
    found = _with_merged(audit.sudo(), subjects.tags(PARTNER, contacts))
    for model, links in _links_to_contacts(env):
        domain = [*["|"] * (len(links) - 1), *((link, "in", contacts) for link in links)]
        found |= subjects.tags(model, env[model].search(domain, order="id").ids)
    return found


def _links_to_contacts(env: Env) -> Iterator[tuple[str, list[str]]]:
    yield from (("mail.message", ["author_id"]), ("res.users", ["partner_id"]))
    for name in env:
        model = env[name]
        if name == PARTNER or model._transient or not model._auto:
            continue
        links = [
            field.name
            for field in model._fields.values()
            if field.type == "many2one" and field.comodel_name == PARTNER and field.store
        ]
        if links and not patterns.matches(name, patterns.MODELS):
            yield name, links


def _with_merged(audit: Records, contacts: set[str]) -> set[str]:
    """With the duplicates that were merged into them, at any remove."""
    found, new = set(contacts), contacts
    while new:
        own = [("id", "in", subjects.entry_ids(audit.env.cr, new)), ("event", "=", "merge")]
        merges = audit.search_fetch(own, ["records"])
        new = {tag for merge in merges for tag in merge.records.split()} - found
        found |= new
    return found


def entry_ids(audit: Records, wanted: set[str]) -> list[int]:
    """Calls that showed, named or changed one of them, and all that happened to their proposals."""
    # sudo: only ids are found here. The search that uses them applies the reader's rights.
    env, every, calls = audit.env, audit.sudo(), []
    touches = env["agent.touch"]._gateway_sudo()
    for model, ids in subjects.by_model(wanted).items():  # Older entries do not name side effects.
        own = [("model", "=", model), ("res_id", "in", ids)]
        calls += touches.search_fetch(own, ["call_id"]).mapped("call_id")
    direct = subjects.entry_ids(env.cr, wanted)
    direct += every.search([("event", "=", "outcome"), ("call_id", "in", calls)], order="id").ids
    filed = every.search_fetch([("id", "in", direct), ("proposal", ">", 0)], ["proposal"])
    theirs = [("proposal", ">", 0), ("proposal", "in", filed.mapped("proposal"))]
    return sorted({*direct, *every.search(theirs, order="id").ids})


def names_of(env: Env, wanted: Iterable[str]) -> dict[str, str]:
    """By tag. A record that is gone, or closed to the reader, keeps its model and id."""
    found = {tag: tag for tag in wanted}
    reader = env(context={**env.context, "allowed_company_ids": env.user.company_ids.ids})
    for model, ids in subjects.by_model(found).items():
        if model in env and reader[model].has_access("read"):
            records = reader[model].with_context(active_test=False).search([("id", "in", ids)])
            # sudo: a name can be made of other records. Odoo shows a link's name the same way.
            found |= {f"{model}:{one.id}": one.display_name or "" for one in records.sudo()}
    return found


def same_thing(record: Records) -> list[Records]:
    """With the records that extend it or that it extends, as a product and its variants."""
    # sudo: only ids are used, and the audit's own rules decide which entries are shown.
    own = record.sudo().with_context(active_test=False)
    found = [own, *(own.exists()[link] for link in own._inherits.values())]
    for name in own.env:
        if link := own.env[name]._inherits.get(own._name):
            found.append(own.env[name].search([(link, "=", own.id)]))
    return [records for records in found if records]


def has_altered_values(entry: Records) -> bool:
    """Entries before format 3 cannot tell."""
    # sudo: the other entry of a call that the reader sees.
    outcome = entry.sudo().search([("event", "=", "outcome"), ("call_id", "=", entry.call_id)])
    cr = entry.env.cr
    return outcome.version >= 3 and not old_values.are_intact(
        cr, entry.call_id, outcome.changes_hash or None
    )


def written_by(entry: Records) -> Json | None:
    """For the template ``agent_gateway.written``, within the reader's own rights."""
    env, company = (
        entry.env,
        entry.env.user.company_ids.filtered(lambda c: c.id == entry.company_ref),
    )
    reader = entry.with_company(company).env if company else env
    own = [("call_id", "=", entry.call_id)]
    found = env["agent.touch"]._gateway_sudo().search(own, order="id", limit=MAX_SHOWN + 1)
    touches = [touch for touch in found[:MAX_SHOWN] if touch.model in env]
    if not touches:
        return None
    new = (reader[one.model].browse(one.res_id).exists() for one in touches if one.is_new)
    changed = [
        Entry(model=one.model, id=one.res_id, changes=json.loads(one.changes))
        for one in touches
        if one.changes
    ]
    return {
        "bundled": lambda listed: bundles.of(env, listed),
        "made": [(name_of(one), url_of(one)) for one in new if one and one.has_access("read")],
        "listed": sections(reader, changed),
        "is_cut": len(found) > MAX_SHOWN,
    }
