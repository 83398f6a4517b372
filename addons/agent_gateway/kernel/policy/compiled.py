"""An agent's policy in the form that a call consults: immutable, and free of records."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..core.canonical import Json
from ..core.domain import Domain


@dataclass(frozen=True, kw_only=True)
class Grant:
    """What an agent may do with one model, whichever tool asks."""

    model: str
    read: tuple[str, ...]
    masks: Mapping[str, str]
    domain: Domain
    """That of the model's rule."""
    own: str | None = None
    """If only the operator's own records are in reach, the field that says whose each is."""
    active: str | None = None
    """The flag that leaves archived records out, unless the domain names it."""
    archived: bool = False
    """Whether the agent may ask for those."""
    lookup: tuple[str, ...] = ()
    """Hidden fields that are found by their whole value."""
    label: str | None
    """The field that names a record, if the agent may read it."""
    hidden: frozenset[str] = frozenset()
    """Fields that not even a tool's own code may filter or sort on: those withheld, and those
    that a granted tool would show and the rule does not list."""
    withheld: frozenset[str] = frozenset()
    """Masked or denied fields, which must not follow from any other value either."""
    extra: tuple[str, ...] = ()
    """Readable fields that no tool has among its own."""
    searchable: bool = False
    """Whether the ``erp_*`` tools may query it."""
    writable: bool = False
    """False where the agent or the rule is read-only, or there is no rule."""
    write: tuple[str, ...] = ()
    create: tuple[str, ...] = ()
    after_confirmation: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    chatter: tuple[str, ...] = ()
    """The policy's words, and ``activities`` where those may be listed."""
    hides_addresses: bool = False
    """Whether an email address must be hidden where it stands in for a record's name."""

    def names(self, field: str) -> bool:
        """Whether it grants anything of a field."""
        lists = (self.read, self.write, self.create, self.after_confirmation, self.lookup)
        return any(field in own for own in lists)

    def meets(self, need: str) -> bool:
        """Whether it has the kind of grant that a tool needs, such as ``chatter.note``."""
        kind, _, word = need.partition(".")
        if kind == "read":
            return self.searchable and bool(self.read)
        return word in getattr(self, kind) if word else bool(getattr(self, kind))

    @property
    def hashed(self) -> list[str]:
        return [name for name, strategy in self.masks.items() if strategy == "hash"]


@dataclass(frozen=True, kw_only=True)
class Policy:
    document: Json
    """The agent's section of a policy file, with every default filled in."""
    revision: str
    company_ids: frozenset[int]
    tools: tuple[str, ...]
    """The tools that the agent is granted and can use."""
    grants: Mapping[str, Grant] = field(default_factory=dict)
    """Those of the model rules."""
    unruled: Mapping[str, Grant] = field(default_factory=dict)
    """For the models that need no rule: lookup tables, which show only their names, and tables
    that a tool only totals, which show no field."""
    narrowed: frozenset[str] = frozenset()
    """Models whose records the Extra Groups limit."""
    compares_translations: bool = False
    """Whether a rule's domain would let other records through in another language."""

    @cached_property
    def all_grants(self) -> list[Grant]:
        return [*self.grants.values(), *self.unruled.values()]

    def grant_of(self, model: str) -> Grant | None:
        return self.grants.get(model) or self.unruled.get(model)

    @property
    def has_masks(self) -> bool:
        return any(grant.masks for grant in self.all_grants)

    @property
    def has_own_masks(self) -> bool:
        """Whether a rule masks a field. Tools also keep an unlisted email or phone masked."""
        return any(rule.get("mask") for rule in self.document["models"].values())
