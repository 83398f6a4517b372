"""Judges a change by what its trace shows: refused, in need of a person, or allowed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..core.errors import Refusal
from ..declarations.profile import Verdict
from ..orm import rows, twins
from ..orm.types import Field, Records
from ..policy import meaning, patterns
from ..scope.call import Call
from ..scope.scope import Scope
from . import authorship, confirmed, guards, messages
from .operation import moved_to_level_2
from .plan import Effect
from .trace import Trace

_PARTIES = ("res.partner", "res.company", "res.currency", "product.product", "uom.uom")
SENDING = "message"
"""The operation that mails a record to its customer or vendor."""
_GUARDED = (*patterns.LEDGERS, *patterns.ACCESS_CONTROL)


class Finding(NamedTuple):
    verdict: Verdict
    reason: str
    """For a person's approval, one of the names that the review explains."""
    model: str = ""
    effect: str | None = None
    """Set only where a profile may expect it, by this name."""


def judge(trace: Trace, call: Call | None) -> None:
    """Refuse the change, or note in the trace why it needs a person. An undo has no call."""
    findings = [*_of_created(trace), *_of_deleted(trace), *_of_changed(trace), *_of_sending(trace)]
    if call:
        for judge_of in (_of_reach, _of_meaning, _of_figures, _of_people, _of_hashes):
            findings += judge_of(trace, call)
    expected = {
        (one.effect, one.model): one.verdict
        for subject in trace.subjects
        for one in meaning.profile(trace.env[subject.model]).expected
        if one.operation == subject.operation
    }
    judged = {f: min(f.verdict, expected.get((f.effect, f.model), f.verdict)) for f in findings}  # type: ignore[arg-type]
    if refused := [finding for finding in judged if judged[finding] is Verdict.REFUSED]:
        raise _refusal(trace, refused)
    found = {f.reason if f.verdict is judged[f] else "expected" for f in judged if judged[f]}
    trace.concerns = sorted(found.union(trace.concerns))


def _refusal(trace: Trace, refused: list[Finding]) -> Refusal:
    """One sentence for all, since which rule applies may turn on what the agent cannot see."""
    refusal, why = moved_to_level_2(), [f"{one.model}: {one.reason}" for one in refused]
    models = {one.model for one in refused}
    blamed = {by.name: None for (model, _), by in trace.automated.items() if model in models}
    if blamed:
        refusal.message += " An automation is the cause. An administrator finds it by the call_id."
    # An automation can also be the cause through a value that Odoo computes from its change.
    if named := [f'"{name}"' for name in blamed or trace.automations]:
        lead = "The cause is the automation" if blamed else "The cause may be the automation"
        why += [
            f"{lead} {', '.join(named)}. To exempt agents from it, add the condition"
            ' "Last Updated by > Is an Agent" is not set under its Apply On:'
            ' ("write_uid.is_agent", "=", False).'
        ]
    return refusal.withholding("\n".join(why))


def _refused(records: Records, reason: str, effect: str | None = None) -> Finding:
    firm = patterns.matches(records._name, _GUARDED) or meaning.documents(records.browse())
    return Finding(Verdict.REFUSED, reason, records._name, None if firm else effect)


def _needs_person(reason: str, model: str = "", effect: str | None = None) -> Finding:
    return Finding(Verdict.NEEDS_PERSON, reason, model, effect)


def _is_closed_to_writes(model: str) -> bool:
    closed = patterns.matches(model, (*patterns.WRITE_MODELS, *_GUARDED))
    return closed and model != patterns.BANK_ACCOUNTS


def _elevated(trace: Trace, model: str, ids: set[int]) -> Records:
    # sudo: a side effect is judged whoever may read the record, and no value of it is passed on.
    return trace.env[model].sudo().browse(sorted(ids))


def _of_created(trace: Trace) -> Iterator[Finding]:
    for model, ids in list(trace.created.items()):
        records = _elevated(trace, model, ids - trace.deleted.get(model, set()))
        if model == "product.value":
            records -= _opening_costs(trace, records)
        is_printing = any(subject.operation == SENDING for subject in trace.subjects)
        if not records or (records._transient and is_printing):  # As for a link to pay by.
            continue
        if model == patterns.TIMESHEETS and _are_asked_hours(trace, records):
            yield _needs_person("figure")
        elif _is_closed_to_writes(model):
            yield _refused(records, "a record would be created", "create")
        elif model == patterns.BANK_ACCOUNTS:
            yield _needs_person("bank")
        elif meaning.is_business(records):
            if meaning.closed_document(records):
                yield _refused(records, "a record would be born closed, or in a closed document")
            if not all(all(records.mapped(flag)) for flag in meaning.archive_flags(records)):
                yield _refused(records, "a record would be born archived", "archive")


def _opening_costs(trace: Trace, values: Records) -> Records:
    """Odoo 19 notes a cost of zero for every new product, which values no stock."""
    new = trace.created.get("product.product", set())
    return values.filtered(
        lambda one: one.product_id.id in new and not (one.value or one.move_id or one.lot_id)
    )


def _are_asked_hours(trace: Trace, entries: Records) -> bool:
    """An entry on a project is a timesheet. Any other is a cost in a ledger."""
    is_asked = set(entries.ids) <= trace.own(entries._name) and "project_id" in entries._fields
    return is_asked and all(entry.project_id for entry in entries)


def _of_deleted(trace: Trace) -> Iterator[Finding]:
    for model, ids in trace.deleted.items():
        gone = ids - trace.created.get(model, set()) - trace.own(model)
        if gone and (meaning.is_business(trace.env[model]) or _is_closed_to_writes(model)):
            yield _refused(trace.env[model], "a record would be deleted", "delete")


def _by_model(trace: Trace) -> dict[str, list[Effect]]:
    effects: defaultdict[str, list[Effect]] = defaultdict(list)
    for effect in trace.changed:
        effects[effect["model"]].append(_less_being_sent(trace, effect))
    return effects


def _less_being_sent(trace: Trace, effect: Effect) -> Effect:
    """A document that is mailed is printed, and goes from one open state to another."""
    sent = (s for s in trace.subjects if (s.operation, s.model) == (SENDING, effect["model"]))
    if not any(effect["id"] in subject.ids for subject in sent):
        return effect
    usual, flow = set(patterns.SET_BY_PRINTING), meaning.workflow(trace.env[effect["model"]])
    if flow and set(effect["changes"].get(flow.state, {}).values()) <= set(flow.open_states):
        usual.add(flow.state)
    changes = {name: both for name, both in effect["changes"].items() if name not in usual}
    return {**effect, "changes": changes, "copied": sorted(changes.keys() & effect["copied"])}


def _asked_exceptions(trace: Trace, model: str, effects: list[Effect]) -> set[str]:
    """The fields of a closed model that may be proposed, if no other record gets them."""
    if any(effect["copied"] and effect["id"] not in trace.own(model) for effect in effects):
        return set()
    return set(patterns.PROPOSABLE.get((model, "write"), ()))


def _of_changed(trace: Trace) -> Iterator[Finding]:
    for name, effects in _by_model(trace).items():
        model = trace.env[name]
        changed = {field for effect in effects for field in effect["changes"]}
        assigned = {field for effect in effects for field in effect["copied"]}
        if _is_closed_to_writes(name):
            excepted = assigned & _asked_exceptions(trace, name, effects)
            if barred := assigned - excepted - confirmed.may_change(trace, model):
                yield _refused(model, f"{min(barred)} would be assigned", "assign")
            if excepted:
                yield _needs_person("figure")
        if name == patterns.BANK_ACCOUNTS:
            yield _needs_person("bank")
        if moved := changed.intersection(meaning.state_fields(model)) | assigned & {"company_id"}:
            yield _refused(model, f"{min(moved)} would change")
        marking = changed.intersection(guards.MARKERS)
        if moved := marking and marking & _of_subjects(trace, effects):
            yield _refused(model, f"{min(moved)} would change")
        if changed.intersection(meaning.archive_flags(model)):
            yield _refused(model, "a record would be archived or restored", "archive")
        weighty = {field for field in changed if _is_weighty(model._fields[field])}
        ids = {effect["id"] or 0 for effect in effects if weighty.intersection(effect["changes"])}
        if ids and _is_settled(_elevated(trace, name, ids)):
            yield _refused(model, f"{min(weighty)} would change on a record that is closed")
        if any(meaning.is_catalogue_price(model, model._fields[field]) for field in changed):
            yield _needs_person("price")


def _of_subjects(trace: Trace, effects: list[Effect]) -> set[str]:
    """The fields that change on the records which were asked for, and on their documents."""
    model = effects[0]["model"]
    ids = trace.own(model)
    for subject in trace.subjects:
        lines = _elevated(trace, subject.model, set(subject.ids) - trace.deleted[subject.model])
        for parent in meaning.parent_fields(lines):
            ids |= set(lines[parent.name].ids) if parent.comodel_name == model else set()
    return {name for effect in effects if effect["id"] in ids for name in effect["changes"]}


def _is_weighty(field: Field) -> bool:
    """Whether it is a state, a quantity, an amount or a party."""
    words = field.name.lower().split("_")
    if field.type == "selection":
        return words[-1] in ("state", "status")
    if field.type == "integer":
        return "qty" in words or "quantity" in words
    return field.type in ("float", "monetary") or (
        field.type == "many2one" and field.comodel_name in _PARTIES
    )


def _is_settled(records: Records) -> bool:
    """A ledger's row that belongs to no draft is settled from the start."""
    if meaning.documents(records.browse()):
        return bool(meaning.closed_document(records))
    return patterns.matches(records._name, patterns.LEDGERS)


def _of_sending(trace: Trace) -> Iterator[Finding]:
    for channel, _ in messages.leaving(trace.messages):
        yield _needs_person(channel if channel in ("webhook", "job") else "message")
    if trace.refused_hosts:
        yield _needs_person("service")


def _declared(trace: Trace, call: Call) -> set[str]:
    """A tool that names no subject is taken to write the models that it declares."""
    return set() if trace.subjects else set(call.declared.reads)


def _of_reach(trace: Trace, call: Call) -> Iterator[Finding]:
    """Assignments to other records than those that the change is about."""
    parents = {parent for s in trace.subjects for parent in call.env[s.model]._inherits}
    for name, effects in _by_model(trace).items():
        others = [e for e in effects if e["copied"] and e["id"] not in trace.own(name)]
        if not others or name in {*parents, *_declared(trace, call)} or _is_closed_to_writes(name):
            continue
        records = _elevated(trace, name, {effect["id"] or 0 for effect in others})
        names = {field for effect in others for field in effect["copied"]}
        grant = call.policy.grants.get(name)
        scope = Scope(call, grant) if grant else None
        if _is_protected(records, names) or (
            scope and scope.is_open() and len(scope.among(records.ids)) < len(records)
        ):
            yield _refused(records, "a record outside the agent's scope would be written")
        elif (names := _without_labels(records, names)) and not (
            scope and names.issubset(scope.grant.write) and scope.allows("write", records)
        ):
            yield _needs_person("scope", name, "assign")


def _without_labels(model: Records, names: Iterable[str]) -> set[str]:
    return {name for name in names if not meaning.is_label(model._fields[name])}


def _is_protected(records: Records, names: set[str]) -> bool:
    try:
        guards.check_contacts(records, names)
    except Refusal:
        return True
    return False


def _asked(trace: Trace) -> set[Field]:
    """The fields that the agent sets, and those that they stand for."""
    found = set()
    for subject in trace.subjects:
        for field in map(trace.env[subject.model]._fields.get, subject.names):
            while field:
                found.add(field)
                field = field.related_field
    return found


def _of_meaning(trace: Trace, call: Call) -> Iterator[Finding]:
    env, declared = trace.env, _declared(trace, call)
    if any(meaning.is_catalogue_price(env[field.model_name], field) for field in _asked(trace)):
        yield _needs_person("price")
    if any(subject.operation == confirmed.OPERATION for subject in trace.subjects):
        yield _needs_person("confirmed")
    written = {
        **{model: "create" for model, ids in trace.created.items() if ids},
        **{
            effect["model"]: "assign"
            for effect in trace.changed
            if _without_labels(env[effect["model"]], effect["copied"])
        },
        **{subject.model: None for subject in trace.subjects if subject.operation != "draft"},
    }
    drafted = {subject.model for subject in trace.subjects if subject.operation == "draft"}
    for model, effect in written.items():
        known = model in declared or model in drafted or not meaning.is_business(env[model])
        if not known and meaning.has_unknown_workflow(env[model]):
            yield _needs_person("workflow", model, effect)


def _of_figures(trace: Trace, call: Call) -> Iterator[Finding]:
    """Without a profile, nothing says what a stage or a figure leads to."""
    env, known = trace.env, _declared(trace, call)
    known |= {subject.model for subject in trace.subjects if subject.operation == "draft"}

    def is_unknown(model: str) -> bool:
        is_business = meaning.is_business(env[model])
        return is_business and model not in known and not meaning.has_profile(env[model])

    assigned = [(effect["model"], effect["copied"]) for effect in trace.changed]
    for model, names in (*assigned, *((s.model, s.names) for s in trace.subjects)):
        fields = (env[model]._fields[name] for name in names if is_unknown(model))
        if any(meaning.is_figure(f) or meaning.is_stage(env[model], f) for f in fields):
            yield _needs_person("figure", model, "assign")
    for model, ids in list(trace.created.items()):
        if (others := ids - trace.own(model)) and is_unknown(model):
            figures = [n for n, f in env[model]._fields.items() if meaning.is_figure(f) and f.store]
            held = rows.held(env[model].browse(others), figures, env) if figures else {}
            if any(any(values.values()) for values in held.values()):
                yield _needs_person("figure", model, "create")


def _of_people(trace: Trace, call: Call) -> Iterator[Finding]:
    """What a person has entered, approved or planned is not the agent's to change."""
    if authorship.overrides_a_person(trace, call):
        yield _needs_person("entered")
    if any(
        one["user_id"] != call.caller.operator_id for one in trace.removed_activities().values()
    ):
        yield _needs_person("activity")


def _of_hashes(trace: Trace, call: Call) -> Iterator[Finding]:
    """An agent that could have a value of its choice hashed could confirm a guess with it."""
    env = trace.env
    hashed = {
        env[grant.model]._fields[name] for grant in call.policy.all_grants for name in grant.hashed
    }
    if not hashed:
        return
    chosen = _asked(trace)
    chosen |= {env[e["model"]]._fields[name] for e in trace.changed for name in e["changes"]}
    for field in hashed:
        copied = trace.created.get(field.model_name, set()) - trace.own(field.model_name)
        derived = chosen & {field, *twins.sources(env, field)}
        if copied or derived or any(twins.reveals(env, field, one) for one in chosen):
            yield _needs_person("hash")
