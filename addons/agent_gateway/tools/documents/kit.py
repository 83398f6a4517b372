"""One kind of document in one call: its declaration, its pack's hooks, and its scopes."""

from dataclasses import dataclass
from functools import cached_property

from ...kernel.core.canonical import Json
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.document import PRICES, Document
from ...kernel.executor import form
from ...kernel.orm.types import Records
from ...kernel.scope.call import Call
from ...kernel.scope.scope import Scope


@dataclass
class Kit:
    call: Call
    pack: Records
    """A model that inherits ``agent.document``."""
    shows_hashes: bool = True

    def unapproved(self) -> "Kit":
        """For values that the agent chose and nobody has approved, whose hash tests a guess."""
        return Kit(self.call, self.pack, shows_hashes=False)

    def _scope(self, model: str, money: tuple[str, ...]) -> Scope:
        scope = self.call.scope(model)
        hashed = () if self.shows_hashes else scope.grant.hashed
        hidden = (*hashed, *(money if self.hides_money else ()))
        return scope.redacting(hidden) if hidden else scope

    @property
    def spec(self) -> Document:
        spec: Document = self.pack._spec
        return spec

    @property
    def limits(self) -> Json:
        return self.spec.limits.of(self.call.policy.document)

    @cached_property
    def hides_money(self) -> bool:
        """A document's figures follow from each other, so hiding one of them hides every amount.

        An agent that can price a document would also learn a product's price from it.
        """
        spec = self.spec
        figures = {
            spec.model: spec.amounts,
            spec.lines.model: (*PRICES, spec.lines.quantity, "discount"),
        }
        hidden = any(self.call.conceals(model, names) for model, names in figures.items())
        # With no amount listed at all, a limit or a warning must not tell one either.
        hidden |= not any(
            grant and set(names).intersection(grant.read)
            for model, names in ((spec.model, spec.amounts), (spec.lines.model, PRICES))
            for grant in [self.call.policy.grants.get(model)]
        )
        if hidden or set(spec.pricing_tools).isdisjoint(self.call.policy.tools):
            return hidden
        return self.call.conceals(spec.products.model, spec.products.prices) or any(
            self.call.withholds(model, names)
            or (model != spec.products.model and self.call.written_domain(model))
            for model, names in spec.price_sources.items()
        )

    def line_values(self, document: Records, values: Json) -> Json:
        """A new line as the form completes it. It is replayed only where an addon needs it."""
        own = self.spec.lines
        if not form.has_custom_onchange(self.lines.model):
            return dict(self.pack._line_values(self.call, document, values))
        completed = form.new_values(self.call, own.model, {own.parent: document, **values})
        return {name: value for name, value in completed.items() if name != own.parent}

    def unsaved_line(self, document: Records, values: Json) -> Records:
        return self.lines.model.new({self.spec.lines.parent: document, **values})

    @cached_property
    def documents(self) -> Scope:
        return self._scope(self.spec.model, self.spec.amounts)

    @cached_property
    def lines(self) -> Scope:
        return self._scope(self.spec.lines.model, PRICES)

    @cached_property
    def parties(self) -> Scope:
        return self.call.scope(PARTNER)

    @cached_property
    def products(self) -> Scope:
        return self.call.scope(self.spec.products.model)
