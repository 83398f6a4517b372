"""The warning that a proposed new record probably exists. Each reader's own view gives it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from odoo.tools import escape_psql

from .. import quotas
from ..core import phones, words
from ..core.canonical import Json
from ..executor.plan import Entry, Plan
from ..orm.types import Env, Records
from ..policy import meaning
from ..scope import lookups, rendering, search
from ..scope.call import Call
from ..scope.scope import Scope

CODE = "likely_duplicate"
SAME = 0.86
MAX_FOUND = 3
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
    found = {}
    for place, entry in _new(call.env, plan).items():
        if grant := call.policy.grants.get(entry["model"]):
            found[place] = alike(call, Scope(call, grant), _given(call.env, entry))
    if any(found.values()):
        plan.details[_KEY] = found


def alike(call: Call, scope: Scope, values: Json) -> Found:
    """The records in scope that resemble a new one."""
    names = (name for name in meaning.profile(scope.model).identity if values.get(name))
    found = {name: _alike(call, scope, name, values[name]) for name in names}
    return {name: ids and ids[:MAX_FOUND] for name, ids in found.items() if ids != []}


def _alike(call: Call, scope: Scope, name: str, text: str) -> list[int] | None:
    if name == meaning.profile(scope.model).identity[0]:
        near = search.candidates(scope, text, [name], [])
        return [record_id for record_id, held in near if words.sameness(text, held) >= SAME]
    query = scope.everything()
    if scope.shows(name):
        query.add_where(lookups.equals(scope, name, text, query))
    elif lookups.offers(scope, name):
        if not quotas.has_lookups_left(call):
            return None
        query.add_where(lookups.condition(scope, name, text, query))
    else:
        return []
    return list(scope.search([("id", "in", query)], limit=MAX_FOUND).ids)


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
        terms = [(n, "=ilike", escape_psql(v)) for one in given.values() for n, v in one.items()]
        any_warned = ("id", "in", [i for ids in warned.values() for i in ids])
        domain = ["|"] * len(terms) + [any_warned, *terms]
        holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        records = env[name].search(domain, limit=20 * MAX_FOUND * len(given))
        for field in {term[0] for term in terms}:
            for record in records:
                holders[field, str(record[field]).lower()].append(record.id)
        for place, values in given.items():
            equal = [i for field, text in values.items() for i in holders[field, text.lower()]]
            if same := records & records.browse([*warned[place], *equal]):
                found[int(place) + 1] = same[: 2 * MAX_FOUND].with_prefetch(records.ids)
    return found
