"""One kind of document in one call: its declaration, its pack's hooks, and its scopes."""

from dataclasses import dataclass
from functools import cached_property

from ..core.canonical import Json
from ..declarations.contacts import PARTNER
from ..declarations.document import AMOUNTS, PRICES, Document
from ..orm.types import Records
from ..scope.call import Call
from ..scope.scope import Scope


@dataclass
class Kit:
    call: Call
    pack: Records
    """A model that inherits ``agent.document``."""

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
            spec.model: AMOUNTS,
            spec.lines.model: (*PRICES, spec.lines.quantity, "discount"),
        }
        hidden = any(self.call.hides(model, names) for model, names in figures.items())
        prices = set(spec.pricing_tools).intersection(self.call.policy.tools)
        return hidden or bool(prices and self.call.hides(spec.products.model, spec.products.prices))

    @cached_property
    def documents(self) -> Scope:
        scope = self.call.scope(self.spec.model)
        return scope.redacting(AMOUNTS) if self.hides_money else scope

    @cached_property
    def lines(self) -> Scope:
        scope = self.call.scope(self.spec.lines.model)
        return scope.redacting(PRICES) if self.hides_money else scope

    @cached_property
    def parties(self) -> Scope:
        return self.call.scope(PARTNER)

    @cached_property
    def products(self) -> Scope:
        return self.call.scope(self.spec.products.model)
