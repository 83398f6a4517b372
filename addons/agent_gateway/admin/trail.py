"""From a record to the audit's entries about it, and from an entry to the values it replaced."""

import json

from ..kernel.core.canonical import Json
from ..kernel.core.domain import Domain
from ..kernel.executor.plan import Entry
from ..kernel.executor.sections import name_of, sections, url_of
from ..kernel.orm.types import Records
from . import bundles

MAX_SHOWN = 500


def entries_about(audit: Records, record: Records) -> Domain:
    """Calls that named it or changed it, and all that happened to their proposals."""
    env, named, touched = record.env, [], []
    for records in same_thing(record):
        named.append(["&", ("model", "=", records._name), ("record_ref", "in", records.ids)])
        touched += (
            env["agent.touch"]
            ._gateway_sudo()
            .search([("model", "=", records._name), ("res_id", "in", records.ids)])
            .mapped("call_id")
        )
    direct = [*["|"] * len(named), ("call_id", "in", touched), *(t for one in named for t in one)]
    proposals = audit.search_fetch([("proposal", ">", 0), *direct], ["proposal"])
    return ["|", ("proposal", "in", sorted(set(proposals.mapped("proposal")))), *direct]


def same_thing(record: Records) -> list[Records]:
    """With the records that extend it or that it extends, as a product and its variants."""
    # sudo: only ids are used, and the audit's own rules decide which entries are shown.
    own = record.sudo().with_context(active_test=False)
    found = [own, *(own.exists()[link] for link in own._inherits.values())]
    for name in own.env:
        if link := own.env[name]._inherits.get(own._name):
            found.append(own.env[name].search([(link, "=", own.id)]))
    return [records for records in found if records]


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
