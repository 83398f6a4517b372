"""Which values of an agent's draft are still the agent's own.

A digest of each is kept when the agent writes it with no person. A value that differs from its
digest was entered or approved by a person, or merged in by Odoo, and only a person may change it.
"""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json, compact, sha256
from ..declarations.document import Document
from ..declarations.installed import installed
from ..orm import rows
from ..orm.types import Env, Records
from ..policy import denials, meaning
from ..scope.call import Call
from .trace import Mode, Trace


class _Draft(NamedTuple):
    """An agent's draft that existed before a change, and what the change did to it."""

    spec: Document
    row: Records
    header: Json
    """The old value of each field that it changed."""
    lines: dict[int, Json]
    """The old values of each line that it changed or deleted."""


def _editable(model: Records) -> list[str]:
    """Putting lines in another order enters nothing."""
    parents = meaning.parent_fields(model)
    return [
        name
        for name, field in model._fields.items()
        if rows.is_kept(field)
        and (field in parents or not field.readonly)
        and name not in (*MAGIC_COLUMNS, "sequence")
        and denials.is_plain(model.env, field)
    ]


def _digest(value: object) -> str:
    return sha256(compact(value))[:16]


def _of_line(values: Json) -> str:
    return _digest(sorted((name, value) for name, value in values.items() if value))


def _held(env: Env, model: str, ids: Collection[int]) -> dict[int, Json]:
    return rows.held(env[model].browse(ids), _editable(env[model]), env) if ids else {}


def _rows(env: Env, model: str, ids: Collection[int]) -> Records:
    drafts = env["agent.draft"]._gateway_sudo()
    return drafts.search([("model", "=", model), ("res_id", "in", list(ids))]) if ids else drafts


def is_own(call: Call, draft: Records) -> bool:
    """Whether this agent made the draft, for this operator."""
    return bool(_rows(call.env, draft._name, draft.ids).owner == call.caller.owner)


def _specs(trace: Trace) -> list[Document]:
    about = {subject.model for subject in trace.subjects}
    specs = {spec.model: spec for spec in installed(trace.env).documents.values()}
    return [spec for spec in specs.values() if about & {spec.model, spec.lines.model}]


def _changed_drafts(trace: Trace) -> Iterator[_Draft]:
    env = trace.env
    for spec in _specs(trace):
        headers, lines = _old_values(trace, spec.model), _old_values(trace, spec.lines.model)
        now = _held(env, spec.lines.model, lines)
        lines = {i: {**now.get(i, {}), **old} for i, old in lines.items()}
        # sudo: only for the ids of the documents of the lines that the change is about.
        named = env[spec.lines.model].sudo().browse(trace.own(spec.lines.model) - {*lines})
        parents = {
            *named[spec.lines.parent].ids,
            *(old.get(spec.lines.parent, 0) for old in lines.values()),
        }
        ids = {*trace.own(spec.model), *parents} - trace.created[spec.model]
        for row in _rows(env, spec.model, ids):
            own = {i: old for i, old in lines.items() if old.get(spec.lines.parent) == row.res_id}
            yield _Draft(spec, row, headers.get(row.res_id, {}), own)


def _old_values(trace: Trace, model: str) -> dict[int, Json]:
    """For each record that was deleted or changed, the old values of the fields concerned."""
    if not trace.before.get(model):
        return {}
    editable, found = _editable(trace.env[model]), {}
    for effect in (effect for effect in trace.changed if effect["model"] == model):
        changes = effect["changes"]
        found[effect["id"] or 0] = {n: changes[n]["from"] for n in editable if n in changes}
    for record_id in trace.deleted[model].intersection(trace.before[model]):
        found[record_id] = {name: trace.before[model][record_id][name] for name in editable}
    return {record_id: values for record_id, values in found.items() if values}


def overrides_a_person(trace: Trace, call: Call) -> bool:
    """Another agent's draft is like a person's: the policy says whether it may be changed."""
    for spec, row, header, lines in _changed_drafts(trace):
        is_agents = row.owner.startswith(f"{call.caller.agent_id}:")
        # sudo: only its state is read.
        if not is_agents or meaning.closed_document(
            trace.env[spec.model].sudo().browse(row.res_id)
        ):
            continue
        own = json.loads(row.digests)
        if (
            row.owner != call.caller.owner
            or any(old and own.get(name) != _digest(old) for name, old in header.items())
            or any(own.get(str(i)) != _of_line(old) for i, old in lines.items())
        ):
            return True
    return False


def remember(trace: Trace, call: Call) -> None:
    """After a change that stays. What a person has approved is no longer the agent's own."""
    env, is_alone = trace.env, trace.mode is Mode.UNAPPROVED
    for spec, row, header, lines in _changed_drafts(trace):
        gone = {*header, *map(str, lines)}
        kept = {key: value for key, value in json.loads(row.digests).items() if key not in gone}
        line_ids = {*lines, *_new_lines(trace, spec)}
        is_its_own = is_alone and row.owner == call.caller.owner
        new = _digests(env, spec, row.res_id, header, line_ids) if is_its_own else {}
        row.digests = compact({**kept, **new})
    for spec in _specs(trace):
        for draft_id in trace.own(spec.model) & trace.created[spec.model]:
            names = _editable(env[spec.model]) if is_alone else []
            line_ids = _new_lines(trace, spec) if is_alone else set()
            adopt(env, spec, draft_id, call.caller.owner, names, line_ids)


def _new_lines(trace: Trace, spec: Document) -> set[int]:
    return trace.own(spec.lines.model) & trace.created[spec.lines.model]


def adopt(
    env: Env,
    spec: Document,
    draft_id: int,
    owner: str,
    names: Collection[str],
    line_ids: Collection[int],
) -> None:
    """Note a draft as an agent's, with the fields and lines that no person has had a part in."""
    digests = compact(_digests(env, spec, draft_id, names, line_ids))
    values = {"model": spec.model, "res_id": draft_id, "owner": owner, "digests": digests}
    env["agent.draft"]._gateway_sudo().create(values)


def _digests(
    env: Env, spec: Document, draft_id: int, names: Collection[str], line_ids: Collection[int]
) -> Json:
    """By the name of a field, or by the id of a line."""
    header = _held(env, spec.model, [draft_id] if names else []).get(draft_id, {})
    lines = _held(env, spec.lines.model, line_ids).items()
    return {
        **{name: _digest(value) for name, value in header.items() if value and name in names},
        **{str(i): _of_line(own) for i, own in lines if own[spec.lines.parent] == draft_id},
    }
