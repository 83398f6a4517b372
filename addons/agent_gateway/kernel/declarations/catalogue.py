"""All that the installed packs declare, gathered and checked for repeated names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from ..orm.types import Env, Records
from .document import Document
from .part import Part
from .preset import Preset, add_up
from .profile import Profile
from .tool import Tool

PREFIX = "agent.pack."

T = TypeVar("T")


@dataclass(frozen=True)
class Catalogue:
    tools: Mapping[str, Tool]
    documents: Mapping[str, Document]
    """By the name of the pack that declares each."""
    profiles: Mapping[str, Profile]
    """By model."""
    parts: list[Part]
    operations: Mapping[str, str]
    """The pack that has each kind of change."""


def packs(env: Env) -> list[Records]:
    return [env[name] for name in env if name.startswith(PREFIX)]


def gather(env: Env) -> Catalogue:
    """Raises ``ValueError`` where two declarations claim one name."""
    tools = [replace(tool, pack=pack._name) for pack in packs(env) for tool in pack._tools()]
    documents = {pack._name: pack._spec for pack in packs(env) if pack._spec}
    _by_name("document", ((d.noun, name, d) for name, d in documents.items()))
    limited = ((d.limits.namespace, name, d) for name, d in documents.items() if d.limits.keys)
    _by_name("namespace of limits", limited)
    named = _by_name("tool", ((t.name, t.pack, t) for t in tools))
    parts = [part for pack in packs(env) for part in pack._parts()]
    operations = ((op, pack._name, pack._name) for pack in packs(env) for op in pack._operations())
    return Catalogue(named, documents, _profiles(env), parts, _by_name("operation", operations))


def _profiles(env: Env) -> dict[str, Profile]:
    """A part for a model that this database lacks is left out."""
    found: dict[str, Profile] = {}
    for part in (part for pack in packs(env) for part in pack._profiles() if part.model in env):
        found[part.model] = found[part.model] + part if part.model in found else part
    return found


def _by_name(kind: str, declared: Iterable[tuple[str, str, T]]) -> dict[str, T]:
    found: dict[str, tuple[str, T]] = {}
    for name, pack, item in declared:
        if name in found:
            raise ValueError(f"The {kind} {name!r} is declared twice: by {found[name][0]}, {pack}")
        found[name] = pack, item
    return {name: found[name][1] for name in sorted(found)}


def presets(env: Env) -> dict[str, Preset]:
    """In the user's language, by name."""
    parts: dict[str, list[Preset]] = {}
    for pack in packs(env):
        for name, preset in pack._presets().items():
            parts.setdefault(name, []).append(preset)
    # A part without a label adds to a preset that another pack may or may not have brought.
    ordered = {name: sorted(own, key=lambda part: not part.label) for name, own in parts.items()}
    return {name: add_up(own) for name, own in ordered.items() if own[0].label}
