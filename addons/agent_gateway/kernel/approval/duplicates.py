"""The warning that a proposed new record probably exists. Each reader's own view gives it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from odoo.tools import SQL

from .. import quotas
from ..core import phones, words
from ..core.canonical import Json
from ..executor.plan import Entry, Plan
from ..orm.types import Env, Records
from ..policy import meaning
from ..scope import lookups, rendering, resembling
from ..scope.call import Call
from ..scope.resembling import MAX_FOUND
from ..scope.scope import Scope

CODE = "likely_duplicate"
_TELLING_DIGITS = 9  # The end of a phone number, which is the same with its country code.
_KEY = "duplicates"

Found = dict[str, list[int] | None]
"""The records by the field that is alike, or None for a field that could not be compared."""


def _new(env: Env, plan: Plan) -> dict[str, Entry]:
    """The new records that have an identity, by their place in the diff."""
    return {
        str(place): entry
        for place, entry in enumerate(plan.diff)
        if not entry["id"] and meaning.profile(env[entry["model"]]).identity
    }


def _given(env: Env, entry: Entry) -> Json:
    names = meaning.profile(env[entry["model"]]).identity
    return {n: entry["changes"][n]["to"] for n in names if entry["changes"].get(n, {}).get("to")}


def note(call: Call, plan: Plan) -> None:
    """Keep in the plan what the agent can find, by the field that is alike."""
    new = _new(call.env, plan)
    found: dict[str, Found] = {}
    for model in dict.fromkeys(entry["model"] for entry in new.values()):
        if grant := call.policy.grants.get(model):
            given = {p: _given(call.env, e) for p, e in new.items() if e["model"] == model}
            each = _alike(call, Scope(call, grant), list(given.values()))
            found.update(zip(given, each, strict=True))
    if any(found.values()):
        plan.details[_KEY] = found


def alike(call: Call, scope: Scope, values: Json) -> Found:
    """The records in scope that resemble a new one."""
    return _alike(call, scope, [values])[0]


def _alike(call: Call, scope: Scope, new: list[Json]) -> list[Found]:
    label, *others = meaning.profile(scope.model).identity or ("",)
    names = [label] if scope.shows(label) else []
    names += [name for name in others if scope.shows(name) or lookups.offers(scope, name)]
    given = [[(name, values[name]) for name in names if values.get(name)] for values in new]
    wanted: defaultdict[str, list[str]] = defaultdict(list)
    unchecked = set()
    for name, text in dict.fromkeys(pair for pairs in given for pair in pairs):
        if not scope.shows(name):
            if not quotas.has_lookups_left(call):
                unchecked.add((name, text))
                continue
            lookups.count(scope, name, text)
        wanted[name].append(text)
    found = resembling.find(scope, label, wanted)
    return [
        {pair[0]: found.get(pair) for pair in pairs if found.get(pair) or pair in unchecked}
        for pairs in given
    ]


def for_agent(call: Call, plan: Plan) -> dict[int, list[Json]]:
    """The warnings, by the place in the diff of the entry that each is about."""
    by_place: defaultdict[int, list[Json]] = defaultdict(list)
    told = set()
    for place, found in plan.details.get(_KEY, {}).items():
        for warning in warnings(call.rule_scope(plan.diff[int(place)]["model"]), found):
            # A long list would say of each step that it was not checked.
            if str(warning) not in told:
                told.add(str(warning))
                by_place[int(place)].append(warning)
    for warning in _repeated(call, plan):
        by_place[warning["steps"][1] - 1].append(warning)
    return by_place


def _repeated(call: Call, plan: Plan) -> Iterator[Json]:
    """New records of one list that are alike. Only what the agent gave or may see is compared."""
    first: dict[tuple[str, str, str], int] = {}
    for place, entry in _new(call.env, plan).items():
        scope, same = call.rule_scope(entry["model"]), defaultdict(list)
        for name, text in _given(call.env, entry).items():
            if scope.shows(name) or not scope.model._fields[name].compute:
                earlier = first.setdefault((entry["model"], name, _essence(name, text)), int(place))
                same[earlier].append(name)
        for earlier in same.keys() - {int(place)}:
            steps = [earlier + 1, int(place) + 1]
            message = (
                f"Likely duplicate: steps {steps[0]} and {steps[1]} create records with the same"
                f" {' and '.join(same[earlier])}. Tell the user."
            )
            yield {"code": CODE, "message": message, "steps": steps}


def _essence(name: str, text: str) -> str:
    if phones.is_phone_field(name) and (digits := re.sub(r"\D", "", text)):
        return digits[-_TELLING_DIGITS:]
    return text.strip().lower() if "@" in text else " ".join(sorted(words.fold(text).split()))


def warnings(scope: Scope, found: Found) -> Iterator[Json]:
    """What ``alike`` found, under today's policy."""
    if unchecked := " or ".join(name for name, ids in found.items() if ids is None):
        message = f"No duplicate was looked for by {unchecked}: today's lookups are spent."
        yield {"code": "duplicates_not_checked", "message": f"{message} Tell the user."}
    told = {
        name: ids
        for name, ids in found.items()
        if ids and (scope.shows(name) or lookups.offers(scope, name))
    }
    visible = scope.among(record_id for ids in told.values() for record_id in ids).ids
    names = rendering.record_names(scope.call, scope.grant.model, visible)
    for record_id in visible:
        same = " and ".join(name for name, ids in told.items() if record_id in ids)
        known = f"{names.get(record_id) or scope.grant.model} (id {record_id})"
        message = f"Likely duplicate: {known} has a like {same}. Tell the user."
        yield {"code": CODE, "message": message, "id": record_id}


def for_person(env: Env, plan: Plan) -> dict[int, Records]:
    """By row: what the agent was warned of, and the equal values that only this person can see."""
    new, found = _new(env, plan), {}
    for name in {
        entry["model"] for entry in new.values() if env[entry["model"]].has_access("read")
    }:
        given = {
            place: _given(env, entry) for place, entry in new.items() if entry["model"] == name
        }
        noted = {place: plan.details.get(_KEY, {}).get(place, {}).values() for place in given}
        warned = {place: [i for ids in noted[place] for i in ids or ()] for place in given}
        wanted: defaultdict[str, set[str]] = defaultdict(set)
        for field, text in (pair for one in given.values() for pair in one.items()):
            wanted[field].add(text)
        records = _holding(env[name], wanted, 20 * MAX_FOUND * len(given))
        records |= records.search([("id", "in", [i for ids in warned.values() for i in ids])])
        holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for field in wanted:
            for record in records:
                holders[field, str(record[field]).lower()].append(record.id)
        for place, values in given.items():
            equal = [i for field, text in values.items() for i in holders[field, text.lower()]]
            if same := records & records.browse([*warned[place], *equal]):
                found[int(place) + 1] = same[: 2 * MAX_FOUND].with_prefetch(records.ids)
    return found


def _holding(model: Records, wanted: Mapping[str, set[str]], limit: int) -> Records:
    """The records that have one of these values, in any case."""
    query = model._search([], limit=limit)
    if query.is_empty():
        return model.browse()
    # Raw query: Odoo's own, with its access rules. A domain would try every value on every row.
    among = "lower(%s) IN (SELECT lower(text) FROM unnest(%s::text[]) AS text)"
    conditions = [
        SQL(among, model._field_to_sql(model._table, name, query), sorted(texts))
        for name, texts in wanted.items()
    ]
    query.add_where(lookups.any_of(conditions))
    return model.browse(row[0] for row in model.env.execute_query(query.select()))
