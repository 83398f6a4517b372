"""Answers a contact who asks which agents have read or changed their data."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..kernel.audit import subjects
from ..kernel.core.canonical import Json
from ..kernel.orm.types import Env, Records
from . import labels, trail

MAX_CALLS = 5000
_READ = ["time", "agent", "operator", "actor", "client", "tool", "call_id", "sequence", "version"]
_READ += ["records", "shown", "model", "record_ids", "error"]


def of(audit: Records, contact: Records) -> Json:
    """For the template ``agent_gateway.report_contact``, within the reader's own rights."""
    audit.browse().check_access("read")
    contact.check_access("read")
    wanted = trail.tags_of(audit, contact)
    calls = [("id", "in", trail.entry_ids(audit, wanted)), ("event", "=", "outcome")]
    entries = audit.search_fetch(calls, _READ, limit=MAX_CALLS)
    changes = _changes(audit.env, entries.mapped("call_id"))
    rows = [(entry, list(_uses(entry, wanted, changes[entry.call_id]))) for entry in entries]
    names = trail.names_of(audit.env, {use["tag"] for _, uses in rows for use in uses})
    return {
        "rows": [(entry, uses) for entry, uses in rows if uses],
        # Its kind stands beside each name, so a record without one needs only its number.
        "names": {
            t: f"#{t.rpartition(':')[2]}" if name == t else name for t, name in names.items()
        },
        "complete_from": _complete_from(audit),
        # sudo: only a count, so that a partial report says that it is one.
        "left_out": audit.sudo().search_count(calls) - len(entries),
    }


def _changes(env: Env, call_ids: list[str]) -> defaultdict[str, dict[str, Json]]:
    found: defaultdict[str, dict[str, Json]] = defaultdict(dict)
    for one in env["agent.touch"]._gateway_sudo().search([("call_id", "in", call_ids)]):
        own = {"is_new": one.is_new, "fields": list(json.loads(one.changes or "{}"))}
        found[one.call_id][f"{one.model}:{one.res_id}"] = own
    return found


def _uses(entry: Records, wanted: set[str], changes: dict[str, Json]) -> Iterator[Json]:
    env, shown = entry.env, subjects.shown_in(entry.shown)
    named = subjects.named_by(entry.records, entry.model, entry.record_ids)
    for tag in sorted(named.union(changes) & wanted):
        model, lines = tag.rpartition(":")[0], []
        group, change = shown.get(tag, {}), changes.get(tag)
        if group.get("clear"):
            lines.append(env._("Read in clear: %s", _labels(env, model, group["clear"])))
        if group.get("masked"):
            lines.append(env._("Read masked: %s", _labels(env, model, group["masked"])))
        if change and change["is_new"]:
            lines.append(env._("Created"))
        elif change:
            lines.append(env._("Changed: %s", _labels(env, model, change["fields"]) or "…"))
        if not lines:
            is_read = group or (entry.version < 3 and not entry.error)
            lines.append(env._("Used; no fields on record") if is_read else env._("Named"))
        kind = labels.of_model(env, model) if model in env else model
        yield {"tag": tag, "kind": kind, "lines": lines}


def _labels(env: Env, model: str, names: Iterable[str]) -> str:
    known = env["ir.model.fields"].get_field_string(model) if model in env else {}
    known = {**known, "attachment_ids": env._("Attachments")}
    return ", ".join(sorted(known.get(name) or name for name in names))


def _complete_from(audit: Records) -> object:
    """The time of the first entry from which none is archived, and each names all its records."""
    every = audit.sudo()  # sudo: one time, of the whole chain.
    older = every.search([("version", "<", 3)], limit=1)
    return every.search([("sequence", ">", older.sequence)], order="sequence", limit=1).time
