"""What a change is asked to do, and what its rehearsal found."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypedDict

from ..core.canonical import Json
from ..core.errors import Refusal


@dataclass(frozen=True)
class Step:
    """The same values for some existing records, or one new record. They are as the agent sent."""

    op: Literal["write", "create", "action"]
    model: str
    values: Json
    ids: tuple[int, ...] = ()
    ref: str | None = None
    """The name by which later steps refer to the new record."""


class Entry(TypedDict):
    """The changes to one record, as ``{field: {"from": old, "to": new}}``."""

    model: str
    id: int | None
    """None for a record that is to be created."""
    changes: Json


class Effect(Entry):
    """What Odoo changes besides what was asked."""

    copied: list[str]
    """The fields that its code overwrites. It derives the others."""


class _Origin(TypedDict, total=False):
    asked: bool
    """Set where the message is itself what was proposed, and is shown as that."""
    trusted: str
    """The name of the trusted automation that sends it, if one does."""


class Message(_Origin):
    """What Odoo's own code would send."""

    channel: str
    to: list[str]
    outside: list[str]
    """Those of the recipients who are not of the company."""
    subject: str
    text: str


@dataclass
class Plan:
    """Its values are unmasked. A stored plan is signed as text, so it is never written again."""

    diff: list[Entry]
    effects: list[Effect] = field(default_factory=list)
    created: dict[str, int] = field(default_factory=dict)
    """How many further records of each model."""
    deleted: dict[str, int] = field(default_factory=dict)
    automations: list[str] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    """Why it needs a person whatever the policy says, as in ``verdicts.py``."""
    terms: Json = field(default_factory=dict)
    """What Odoo fills into new records and is approved with them, such as a price."""
    markers: list[Json] = field(default_factory=list)
    """The state in which each new record is born."""
    lang: str | None = None
    details: Json = field(default_factory=dict)
    """Whatever else the operation keeps."""

    @classmethod
    def read(cls, model: str, stored: Json) -> "Plan":
        """From the stored form, in which an entry of the proposal's own model leaves that out."""
        known = {own.name for own in fields(cls)} - {"details"}
        values = {name: value for name, value in stored.items() if name in known}
        values["diff"] = [{"model": model, **entry} for entry in stored["diff"]]
        return cls(**values, details={n: v for n, v in stored.items() if n not in known})

    def stored(self, model: str) -> Json:
        own = {name: value for name, value in vars(self).items() if name != "details"}
        diff = [{k: v for k, v in e.items() if (k, v) != ("model", model)} for e in self.diff]
        return {**self.details, **own, "diff": diff}

    def overwritten(self) -> list[Any]:
        """What must be unchanged: the diff, prices and terms, and what Odoo copies elsewhere."""
        asked = {(entry["model"], entry["id"]) for entry in self.diff}
        copies = [
            (effect["model"], effect["id"], name, effect["changes"][name]["from"])
            for effect in self.effects
            if (effect["model"], effect["id"]) not in asked
            for name in effect["copied"]
        ]
        return [self.diff, self.terms, copies]


class Stale(Refusal):
    """What a plan rests on has changed. ``later`` is what the same request would do now."""

    def __init__(self, approved: Plan, later: Plan) -> None:
        moved = {
            name: None
            for then, now in zip(approved.diff, later.diff, strict=False)
            for name, both in then["changes"].items()
            if now["changes"].get(name) != both
        }
        what = ", ".join(moved) or "a price, a term or a value that Odoo copies"
        message = f"The data changed after the proposal was made ({what}), so nothing was written."
        super().__init__("stale", message)
        self.later = later
