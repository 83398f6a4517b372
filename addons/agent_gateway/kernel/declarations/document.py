"""A kind of document with a party and lines, such as a quotation, as the kit needs to know it.

A mapping called ``keys`` leads from a field's name to its key in a reply.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..core.canonical import Json
from ..core.domain import Domain
from .limits import NO_LIMITS, Limits
from .tool import Reads

Keys = Mapping[str, str]
AMOUNTS = ("amount_untaxed", "amount_tax", "amount_total")
PRICES = ("price_unit", "price_subtotal", "price_total")


class Named(NamedTuple):
    """A tool that the kit builds."""

    name: str
    description: str


@dataclass(frozen=True)
class Party:
    field: str
    key: str
    """What arguments and replies call it, such as ``customer``."""
    caution: str = ""
    """The contact's warning in the form, such as ``sale_warn``."""


@dataclass(frozen=True, kw_only=True)
class Lines:
    model: str
    field: str = "order_line"
    parent: str = "order_id"
    quantity: str
    unit: str
    progress: Keys = dataclasses.field(default_factory=dict)
    """What a stored line shows besides, such as the quantity delivered."""
    domain: Domain = dataclasses.field(default_factory=list)
    """Where the model has other rows too, such as an invoice's tax lines."""
    party_code: str = ""
    """A Char field for the party's own code of the product. ``progress`` gives it its key."""

    @property
    def keys(self) -> Keys:
        named = {"product_id": "product", "name": "description"}
        measured = {self.quantity: "quantity", self.unit: "unit", "discount": "discount"}
        return {"display_type": "display_type", **named, **measured, **{n: n for n in PRICES}}


@dataclass(frozen=True, kw_only=True)
class Products:
    """Those that a line may have."""

    domain: Domain
    adjective: str
    """As in "No saleable product"."""
    text: str
    """Their field that Odoo adds to a line's description."""
    prices: tuple[str, ...] = ()
    """Their fields that a priced line would give away."""
    caution: str = ""
    """Their warning in the form, such as ``sale_line_warn``."""
    model: str = "product.product"


@dataclass(frozen=True, kw_only=True)
class Totals:
    """Odoo's own analysis of the documents, whose rows have the ids of their lines."""

    tool: Named
    report: str
    date: str
    untaxed: str
    total: str
    quantity: str
    """In the product's own unit."""
    document: str
    """The report's field that tells one document from another."""
    state: str
    """The states that count unless the agent names others."""


@dataclass(frozen=True, kw_only=True)
class Document:
    model: str
    noun: str
    """What a draft is called in messages. It is also the ``op`` of its proposals."""
    key: str = "order"
    party: Party
    owner: Party
    """The person in charge."""
    party_chooses_owner: bool = False
    """Whether the party's own person in charge comes before the key's operator."""
    reference: str
    """The field for the party's own reference."""
    date: str = "date_order"
    lines: Lines
    products: Products
    states: Mapping[str, list[str]]
    """Each value of the argument ``state``, with the states that it stands for."""
    domain: Domain = dataclasses.field(default_factory=list)
    """Where the model has other records too, such as journal entries beside invoices."""
    filters: Json = dataclasses.field(default_factory=dict)
    """Further arguments of the search, which the hook ``_filtered`` turns into a domain."""
    due: str = ""
    """The field that the argument ``due_by`` compares."""
    to_invoice: bool = False
    """Whether it has an ``invoice_status`` to search by."""
    arguments: Json = dataclasses.field(default_factory=dict)
    """Further arguments of a draft, which the hooks ``_resolved`` and ``_finish`` deal with."""
    links: tuple[str, ...] = ()
    """The fields that those set. ``_resolved`` puts each into the request under its own name."""
    columns: Keys = dataclasses.field(default_factory=dict)
    """What a list shows besides."""
    amounts: tuple[str, ...] = AMOUNTS
    """All that is hidden with the prices."""
    price_sources: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    """By model, the further fields that a priced line would give away."""
    details: Keys = dataclasses.field(default_factory=dict)
    """What one document shows besides what a list does, and its amounts."""
    progress: Keys = dataclasses.field(default_factory=dict)
    """What a stored document shows besides."""
    options: Keys = dataclasses.field(default_factory=dict)
    """The days and addresses that an agent may set. An address's key ends in ``_id``."""
    addresses: Keys = dataclasses.field(default_factory=dict)
    """The contacts that one document shows with their postal addresses."""
    report: str | None = None
    """The name of the report that prints it."""
    part: str | None = None
    """Its key in a reply about its party."""
    terms: tuple[str, ...] = ()
    """What a person approves besides the party, the reference, the lines and the amounts."""
    pricing: tuple[str, ...] = ()
    """Fields that decide later prices, so that a proposal for one always needs a person."""
    signature: str | None = None
    """A Char field for the name of the agent that drafted it."""
    limits: Limits = NO_LIMITS
    reads: Mapping[str, Reads] = dataclasses.field(default_factory=dict)
    """What the pack's own hooks read."""
    supports: tuple[str, ...] = ()
    """Models that the pack's own hooks read, even where the operator may not."""
    draft_groups: tuple[str, ...] = ()
    """Groups that hold the right to create drafts. Without any, the kit grants that right."""
    search: Named | None = None
    get: Named | None = None
    preview: Named | None = None
    draft: Named | None = None
    add_line: Named | None = None
    update: Named | None = None
    totals: Totals | None = None

    @property
    def party_id(self) -> str:
        """The argument that names the party."""
        return f"{self.party.key}_id"

    @property
    def code_key(self) -> str:
        """The argument for the party's own code of a product."""
        return f"{self.party.key}_code"

    @property
    def own_id(self) -> str:
        """The argument that names a document."""
        return f"{self.key}_id"

    @property
    def listed(self) -> Keys:
        return {
            **{name: name for name in ("name", "state", self.date)},
            self.party.field: self.party.key,
            self.reference: self.reference,
            self.owner.field: self.owner.key,
            **{name: name for name in ("amount_untaxed", "amount_total")},
            **self.columns,
        }

    @property
    def keys(self) -> Keys:
        options = {name: key.removesuffix("_id") for name, key in self.options.items()}
        amounts = {name: name for name in AMOUNTS}
        return {**self.listed, **amounts, **self.details, **options, **self.addresses}

    @property
    def pricing_tools(self) -> list[str]:
        """The tools that tell the agent what a line would cost."""
        offered = (self.preview, self.draft, self.add_line, self.update)
        return [named.name for named in offered if named]
