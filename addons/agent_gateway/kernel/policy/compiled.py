"""An agent's policy in the form that a call consults: immutable, and free of records."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..core.canonical import Json
from ..core.domain import Domain

NAMES = "names"
"""In place of a pack, for the grants that only name the records of lookup tables."""


@dataclass(frozen=True, kw_only=True)
class Grant:
    """What an agent may do with one model."""

    model: str
    read: tuple[str, ...]
    masks: Mapping[str, str]
    domain: Domain
    """That of the model's rule."""
    active: str | None = None
    """The flag that leaves archived records out, unless the domain names it."""
    archived: bool = False
    """Whether the agent may ask for those."""
    lookup: tuple[str, ...] = ()
    """Hidden fields that are found by their whole value."""
    label: str | None
    """The field that names a record, if the agent may read it."""
    hidden: frozenset[str] = frozenset()
    """Fields that not even a tool's own code may filter or sort on."""
    write: tuple[str, ...] = ()
    create: tuple[str, ...] = ()
    after_confirmation: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    chatter: tuple[str, ...] = ()
    """The policy's words, and ``activities`` where those may be listed."""
    hides_addresses: bool = False
    """Whether an email address must be hidden where it stands in for a record's name."""

    def meets(self, need: str) -> bool:
        """Whether it has the kind of grant that a tool needs, such as ``chatter.note``."""
        kind, _, word = need.partition(".")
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
    """For the ``erp_*`` tools: the model rules."""
    pack_grants: Mapping[str, Mapping[str, Grant]] = field(default_factory=dict)
    """For the other tools, by pack: their declared fields, narrowed by the model rules."""
    supports: tuple[str, ...] = ()
    """Models that Odoo's own code was found to read when the policy was tried."""
    narrowed: frozenset[str] = frozenset()
    """Models whose records the Extra Groups limit."""
    compares_translations: bool = False
    """Whether a rule's domain would let other records through in another language."""

    @cached_property
    def all_grants(self) -> list[Grant]:
        packs = self.pack_grants.values()
        return [*self.grants.values(), *(grant for pack in packs for grant in pack.values())]

    @property
    def has_masks(self) -> bool:
        return any(grant.masks for grant in self.all_grants)

    @property
    def has_own_masks(self) -> bool:
        """Whether a rule masks a field. Tools also mask email and phone by default."""
        return any(rule.get("mask") for rule in self.document["models"].values())

    def naming_grant(self, pack: str, model: str) -> Grant | None:
        """The grant under which a pack's replies name a related record of this model.

        Another pack's counts only where the pack and the rules give no name, and then the one that
        masks least, so that one pack's default masks change nothing for the others.
        """
        own = [g for g in (self.pack_grants.get(pack, {}).get(model), self.grants.get(model)) if g]
        others = [grant for grant in self.all_grants if grant.model == model]
        ranked = [*own, *sorted(others, key=lambda grant: grant.label in grant.masks)]
        return next((grant for grant in ranked if grant.label), ranked[0] if ranked else None)
