"""A role is a preset that has been copied into an agent, so a later release changes no agent.

The agent remembers what each of its roles brought. Comparing that with its policy tells the
administrator's own edits, which adding or taking off a role leaves as they are.
"""

import copy
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..core.canonical import Json, canonical
from ..core.sentences import _lt
from ..core.text import quote, suggest
from ..declarations.catalogue import presets
from ..declarations.installed import installed
from ..declarations.tool import Level
from ..orm.types import Env
from . import denials, needs, policy_format
from .checks import FIELD_LISTS
from .compiling import implied_tools
from .reader import Problem


class Item(NamedTuple):
    """One thing that a policy says, such as that a field is readable or what a limit is."""

    path: tuple[str, ...]
    value: str = ""
    """As JSON. It is empty for the item that a rule exists."""
    in_list: bool = False


Brought = dict[str, set[Item]]
"""By role."""


def remembered(stored: str | None) -> Brought:
    return {
        role: {Item(tuple(path), *rest) for path, *rest in own}
        for role, own in json.loads(stored or "{}").items()
    }


def to_store(brought: Brought) -> str:
    return canonical({role: sorted(own) for role, own in brought.items()})


def completed(env: Env, document: Json) -> Json:
    """A preset's policy with the rules that its tools need."""
    return needs.with_rules(env, document, needs.granted_tools(env, document))


def as_offered(env: Env, names: Iterable[str]) -> Brought:
    """What these roles would bring today."""
    offered = presets(env)
    return {n: set(_items(completed(env, offered[n].document))) for n in names if n in offered}


def problems(env: Env, document: Json, held: Iterable[str]) -> Iterator[Problem]:
    """A role that an agent holds stays valid when its addon is removed."""
    offered = presets(env) if document.get("roles") else {}
    for position, name in enumerate(document.get("roles", ())):
        if name not in (*offered, *held, *document.get("roles_copied", ())):
            message = _lt(
                "There is no role %(name)s.%(hint)s The installed apps offer: %(known)s.",
                name=quote(name),
                hint=suggest(name, offered),
                known=", ".join(offered),
            )
            yield Problem(("roles", position), message)


def settled(
    env: Env, document: Json, brought: Brought, stated: Json | None
) -> tuple[Json, Brought]:
    """The policy once it holds just the roles that it names, and what each of them brought.

    ``stated`` is what a file itself says, which no role changes. It is None for the form.
    """
    document, brought, wanted = copy.deepcopy(document), dict(brought), document.get("roles", [])
    document.setdefault("models", {})
    new = as_offered(env, (name for name in wanted if name not in brought))
    if new:
        _make_explicit(env, document, set().union(*new.values()), stated)
    for name, offered in new.items():
        brought[name] = _copy_in(env, document, offered, set().union(*brought.values()), stated)
    for name in [name for name in brought if name not in wanted]:
        own = brought.pop(name)
        _take_off(env, document, own, set().union(*brought.values()))
    return document, brought


def _items(document: Json) -> Iterator[Item]:
    rules = document.get("models", {})
    yield from (Item(("models", model)) for model in rules)
    explicit = {model: {"search": True, **rule} for model, rule in rules.items()}
    yield from _flattened({**document, "models": explicit}, ())


def _flattened(value: Any, path: tuple[str, ...]) -> Iterator[Item]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(inner, (*path, key))
    elif isinstance(value, list) and path[-1] != "domain":
        yield from (Item(path, canonical(one), in_list=True) for one in value)
    elif value is not False and (path, value) != (("mode",), "read-only"):  # These grant nothing.
        yield Item(path, canonical(value))


def _at(document: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _make_explicit(env: Env, document: Json, offered: set[Item], stated: Json | None) -> None:
    """A file's rule for a role's model only adds to it. Any other keeps its implied tools."""
    shared = [
        m for m in document["models"] if stated is not None and Item(("models", m)) in offered
    ]
    for model in shared:
        document["models"][model].setdefault("search", False)
    if "tools" not in document:
        own = {model: rule for model, rule in document["models"].items() if model not in shared}
        mode = (stated or {}).get("mode", "read-write") if stated is not None else document["mode"]
        implied = implied_tools(env, {**document, "mode": mode, "models": own})
        document["tools"] = implied if own else []


def _copy_in(
    env: Env, document: Json, offered: set[Item], others: set[Item], stated: Json | None
) -> set[Item]:
    held, brought = set(_items(document)), offered & others
    own, taken_off = held - others, others - held
    is_set_up = stated is None and document["mode"] == "read-write"
    for item in sorted(offered - held - others):
        if Item(item.path[:2]) in taken_off:
            brought.add(item)  # Its rule was deleted, and stays so.
        elif not _is_denied(env, document, item) and (
            _is_free(document, item, own, stated or {}) and not (is_set_up and _is_setting(item))
        ):
            _put(document, item)
            brought.add(item)
    return brought


def _is_setting(item: Item) -> bool:
    return item.path[0] not in ("tools", "models", "limits")


def _is_denied(env: Env, document: Json, item: Item) -> bool:
    if item.path[0] != "models":
        return False
    _, model, *rest = item.path
    if not needs.open_models(env, document, [model]):
        return True
    name = rest[-1] if rest[:1] == ["mask"] else None
    name = json.loads(item.value) if rest and rest[0] in FIELD_LISTS else name
    field = env[model]._fields.get(name)
    return bool(field and denials.read_denial(env, field, document["deny"]))


def _is_free(document: Json, item: Item, own: set[Item], stated: Json) -> bool:
    """Whether the administrator has said nothing in this item's place."""
    path = item.path
    if item.in_list or not item.value:
        return True
    if path[0] == "models" and path[2] == "mask":
        shown = Item((*path[:2], "read"), canonical(path[3]), in_list=True)
        return shown not in own and _at(document, path) is None
    unset: tuple[Any, ...] = (None, False, [], _at(policy_format.DEFAULTS, path))
    return _at(stated, path) is None and _at(document, path) in unset


def _put(document: Json, item: Item) -> None:
    *above, key = item.path
    for step in above:
        document = document.setdefault(step, {})
    if item.in_list:
        document.setdefault(key, []).append(json.loads(item.value))
    else:
        document[key] = json.loads(item.value) if item.value else {"search": False}


def _take_off(env: Env, document: Json, own: set[Item], others: set[Item]) -> None:
    """Nothing that restricts is dropped while there is still something for it to restrict."""
    alone = (own - others) & set(_items(document))
    for item in (item for item in alone if item.path == ("tools",)):
        document["tools"].remove(json.loads(item.value))
    tools = needs.granted_tools(env, document)
    alone -= set(_items(needs.with_rules(env, {"deny": document["deny"]}, tools)))
    for item in (item for item in alone if item.in_list and item.path != ("tools",)):
        _at(document, item.path).remove(json.loads(item.value))
    limited = {
        item.path
        for spec in installed(env).documents.values()
        if set(spec.pricing_tools).intersection(document.get("tools", ()))
        for item in _flattened(spec.limits.placed(dict.fromkeys(spec.limits.keys, 1)), ("limits",))
    }
    writes = "tools" not in document or any(tool.level is Level.DRAFT for tool in tools)
    for path in (item.path for item in alone if item.value and not item.in_list):
        if path[0] == "models":
            _drop_from_rule(document["models"][path[1]], path[2:], Item(path[:2]) in own | others)
        elif path not in limited and not (writes and path[0] != "limits"):
            del _at(document, path[:-1])[path[-1]]
    for model in (item.path[1] for item in alone if not item.value):
        rule = document["models"][model]
        filtered = Item(("models", model, "domain"), canonical(rule.get("domain")))
        left = {key for key, value in rule.items() if value and key not in ("search", "mask")}
        if not left - ({"domain"} if filtered in own else set()):
            del document["models"][model]
    document.update(policy_format.merged(policy_format.DEFAULTS, document))


def _drop_from_rule(rule: Json, place: tuple[str, ...], came_with_a_role: bool) -> None:
    if place == ("search",):
        rule["search"] = False
    elif place[0] == "mask":
        if place[1] not in rule.get("read", ()):
            del rule["mask"][place[1]]
    elif place != ("domain",) or not came_with_a_role:
        del rule[place[0]]
