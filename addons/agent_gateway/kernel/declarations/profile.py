"""What one model means. Where no profile says, the gateway goes by names and errs to caution."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from ..core import schema
from ..core.canonical import Json
from ..orm.types import Env

LEVEL_2_STEPS = frozenset(
    {"confirm", "validate", "deliver", "invoice", "post", "pay", "cancel", "delete", "unlink"}
)
# States in which a document has reached level 2, whatever its profile says.
NEVER_OPEN = frozenset(
    {"sale", "purchase", "confirmed", "assigned", "posted", "paid", "done", "cancel"}
)


class Verdict(enum.IntEnum):
    ALLOWED = 0
    NEEDS_PERSON = 1
    REFUSED = 2


@dataclass(frozen=True, kw_only=True)
class Expected:
    """One side effect of one operation that gets a milder verdict than it otherwise would.

    It does nothing for ledgers, access control, documents, messages, bank accounts or prices.
    """

    operation: str
    """``write``, ``create``, ``draft``, or an action's name."""
    effect: Literal["create", "assign", "archive", "delete"]
    model: str
    """Of the records that it happens to."""
    reason: str
    verdict: Verdict = Verdict.ALLOWED


@dataclass(frozen=True, kw_only=True, eq=False)
class Action:
    """A named step that a policy can grant. Its trace is judged like that of any write."""

    name: str
    label: Callable[[Env], str]
    """For the approver, in their language."""
    run: Callable[..., object]
    """Takes the call, the record as the agent's user, and the arguments by name."""
    fields: tuple[str, ...]
    """What it sets on the record. These are approved, and must be unchanged at the commit."""
    arguments: Json = field(default_factory=schema.arguments)

    def __post_init__(self) -> None:
        if LEVEL_2_STEPS.intersection(self.name.split("_")):
            raise ValueError(f"The action {self.name!r} would be of level 2")


@dataclass(frozen=True)
class Apart:
    """Figures that add up only among records with the same value of another field."""

    by: str
    """A selection, such as a document's type, or a path to a unit."""
    fields: tuple[str, ...]
    if_readable: bool = False
    """Whether an agent that cannot read ``by`` gets one sum, in place of a refusal."""


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Several packs may each declare a part for one model. The parts add up."""

    model: str
    open_states: tuple[str, ...] = ()
    """Those in which a record may be edited, the one that it is born in first. With none, its
    state is no step towards level 2, unless one of its values is ``draft``."""
    state: str = "state"
    locks: tuple[str, ...] = ()
    """Flags that close a record in any state."""
    archive: tuple[str, ...] = ()
    """Flags that archive a record, besides the one that Odoo knows."""
    parents: tuple[str, ...] = ()
    """For a line: the field that leads to its document."""
    prices: tuple[str, ...] = ()
    """For a line: the fields that set its price. No agent chooses them."""
    catalogue_prices: tuple[str, ...] = ()
    """Fields that decide later prices, so that changing one needs a person."""
    closed: tuple[str, ...] = ()
    """Fields that no agent may set, since doing so is a step that belongs to a person."""
    supports: tuple[str, ...] = ()
    """For a lookup table: the models that Odoo reads to name its records."""
    writes: tuple[str, ...] = ()
    """Its bookkeeping models, which Odoo writes as the current user. An agent gets that right,
    since it may have no operator to borrow it from. They are judged, and not shown."""
    copies: tuple[tuple[str, str], ...] = ()
    """Each a field, and a model that it writes as that user when the field changes."""
    statistics: tuple[str, ...] = ()
    """Models in which Odoo keeps counts about it. They too are judged, and not shown."""
    expected: tuple[Expected, ...] = ()
    actions: tuple[Action, ...] = ()
    harmless: tuple[str, ...] = ()
    """Texts and dates that a policy can let an agent propose after confirmation."""
    follows: tuple[str, ...] = ()
    """Planned dates that Odoo moves when a harmless field of another record changes."""
    to_lines: tuple[str, ...] = ()
    """As ``lines.field``: a harmless field that the form copies to the document's lines."""
    recomputes: tuple[tuple[str, str], ...] = ()
    """Each a field, and the ``lines.field`` that is computed again when that changes."""
    apart: tuple[Apart, ...] = ()
    lookup: str = ""
    """For a lookup table, such as stages or tags: the field whose names every agent is shown."""
    code: str = ""
    """A field that goes before the name of a related record, as a product's reference does."""
    variant: str = ""
    """A many2many whose names go after it."""
    archived_are: str = ""
    """Where archiving has a meaning of its own, such as ``lost``."""
    identity: tuple[str, ...] = ()
    """The name, then the fields of which an equal value makes a new record a likely duplicate."""

    def __post_init__(self) -> None:
        if reached := NEVER_OPEN.intersection(self.open_states):
            raise ValueError(f"{self.model}: the state {min(reached)!r} cannot be an open one")

    def __add__(self, other: "Profile") -> "Profile":
        """A further part can close states, and never open one."""
        joined: dict[str, Any] = {
            own.name: tuple(dict.fromkeys((*mine, *getattr(other, own.name))))
            for own in fields(self)
            if isinstance(mine := getattr(self, own.name), tuple)
        }
        for name in ("lookup", "code", "variant", "archived_are"):
            joined[name] = getattr(self, name) or getattr(other, name)
        if self.open_states and other.open_states:
            joined["open_states"] = tuple(s for s in self.open_states if s in other.open_states)
            if self.state != other.state or not joined["open_states"]:
                raise ValueError(f"Two profiles of {self.model} have no open state in common")
        return replace(self if self.open_states else other, **joined)


def lookup_tables(*models: str, named_by: str = "name") -> list[Profile]:
    return [Profile(model=model, lookup=named_by) for model in models]
