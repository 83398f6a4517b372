"""An agent's policy in the form that a call consults: immutable, and free of records."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.canonical import Json
from ..core.domain import Domain


@dataclass(frozen=True, kw_only=True)
class View:
    """What an agent may do with one model."""

    model: str
    read: tuple[str, ...]
    masks: Mapping[str, str]
    domain: Domain
    label: str | None
    """The field that names a record, if the agent may read it."""
    hidden: frozenset[str] = frozenset()
    """Fields that not even a tool's own code may filter or sort on."""
    write: tuple[str, ...] = ()
    create: tuple[str, ...] = ()
    hides_addresses: bool = False
    """Whether an email address must be hidden where it stands in for a record's name."""


@dataclass(frozen=True, kw_only=True)
class Policy:
    document: Json
    """The agent's section of a policy file, with every default filled in."""
    revision: str
    company_ids: frozenset[int]
    tools: tuple[str, ...]
    """The tools that the agent is granted and can use."""
    views: Mapping[str, View] = field(default_factory=dict)
    """For the ``erp_*`` tools: the model rules."""
    fixed_views: Mapping[str, View] = field(default_factory=dict)
    """For the other tools: their declared fields, narrowed by the model rules."""

    @property
    def has_masks(self) -> bool:
        return any(view.masks for view in (*self.views.values(), *self.fixed_views.values()))

    def naming_view(self, model: str) -> View | None:
        """The view under which a related record of this model is named."""
        views = [v for v in (self.fixed_views.get(model), self.views.get(model)) if v]
        return next((view for view in views if view.label), views[0] if views else None)
