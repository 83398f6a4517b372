"""The warning that a proposed new record probably exists. Each reader's own view gives it."""

from collections.abc import Iterator

from odoo.tools import escape_psql

from ..core import words
from ..core.canonical import Json
from ..door import quotas
from ..executor.plan import Entry, Plan
from ..orm.types import Env, Records
from ..policy import meaning
from ..scope import lookups, rendering, search
from ..scope.call import Call
from ..scope.scope import Scope

CODE = "likely_duplicate"
SAME = 0.86
MAX_FOUND = 3
_KEY = "duplicates"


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


def alike(call: Call, scope: Scope, values: Json) -> dict[str, list[int]]:
    """The records in scope that resemble a new one, by the field that is alike."""
    names = (name for name in meaning.profile(scope.model).identity if values.get(name))
    found = {name: _alike(call, scope, name, values[name]) for name in names}
    return {name: ids[:MAX_FOUND] for name, ids in found.items() if ids}


def _alike(call: Call, scope: Scope, name: str, text: str) -> list[int]:
    if name == meaning.profile(scope.model).identity[0]:
        near = search.candidates(scope, text, [name], [])
        return [record_id for record_id, held in near if words.sameness(text, held) >= SAME]
    query = scope.everything()
    if scope.shows(name):
        query.add_where(lookups.equals(scope, name, text, query))
    elif lookups.offers(scope, name) and quotas.has_lookups_left(call):
        query.add_where(lookups.condition(scope, name, text, query))
    else:
        return []
    return list(scope.search([("id", "in", query)], limit=MAX_FOUND).ids)


def for_agent(call: Call, plan: Plan) -> list[Json]:
    return [
        warning
        for place, found in plan.details.get(_KEY, {}).items()
        for warning in warnings(call.rule_scope(plan.diff[int(place)]["model"]), found)
    ]


def warnings(scope: Scope, found: dict[str, list[int]]) -> Iterator[Json]:
    """What ``alike`` found, under today's policy."""
    told = {n: ids for n, ids in found.items() if scope.shows(n) or lookups.offers(scope, n)}
    visible = scope.among(record_id for ids in told.values() for record_id in ids).ids
    names = rendering.record_names(scope.call, scope.grant.model, visible)
    for record_id in visible:
        same = " and ".join(name for name, ids in told.items() if record_id in ids)
        known = f"{names.get(record_id) or scope.grant.model} (id {record_id})"
        message = f"Likely duplicate: {known} has a like {same}. Tell the user."
        yield {"code": CODE, "message": message, "id": record_id}


def for_person(env: Env, plan: Plan) -> list[Records]:
    """What the agent was warned of, and the equal values that only this person can see."""
    found = []
    for place, entry in _new(env, plan).items():
        model, noted = env[entry["model"]], plan.details.get(_KEY, {}).get(place, {})
        terms = [(name, "=ilike", escape_psql(text)) for name, text in _given(env, entry).items()]
        warned = ("id", "in", [record_id for ids in noted.values() for record_id in ids])
        if model.has_access("read"):
            found += model.search(["|"] * len(terms) + [warned, *terms], limit=2 * MAX_FOUND)
    return found
