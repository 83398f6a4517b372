"""The warnings that Odoo's form gives for a party and for products. Nothing hidden gives one."""

from collections.abc import Iterator

from ...kernel.compat import ODOO_19
from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.document import Document
from ...kernel.declarations.tool import Reads
from ...kernel.orm.types import Records
from ...kernel.scope.scope import Scope
from .kit import Kit


def _fields(caution: str) -> tuple[str, ...]:
    """Its message, and on Odoo 18 the field that switches it on or makes it block."""
    return (f"{caution}_msg",) if ODOO_19 else (f"{caution}_msg", caution)


def reads(spec: Document) -> dict[str, Reads]:
    named = {PARTNER: spec.party.caution, spec.products.model: spec.products.caution}
    return {model: Reads(_fields(caution)) for model, caution in named.items() if caution}


def check(records: Records, caution: str, subject: str) -> None:
    if caution and not ODOO_19 and "block" in records.mapped(caution):
        message = f"{subject} is blocked by a warning. Tell the user."
        raise Refusal("business_rule", message).because("blocked")


def warnings(kit: Kit, values: Json) -> Iterator[Json]:
    call, spec = kit.call, kit.spec
    partners, products = call.open_scope(PARTNER), call.open_scope(spec.products.model)
    if partners and spec.party.caution and kit.documents.shows(spec.party.field):
        parties = partners.among([values[spec.party.field]])
        if partners.shows("parent_id"):
            parties |= partners.among(parties.parent_id.ids)
        for message in _messages(partners, parties, spec.party.caution).values():
            yield {"code": f"{spec.party.key}_warning", "message": message}
    if products and spec.products.caution and not call.hides(spec.lines.model, ["product_id"]):
        ids = [line["product_id"] for line in values[spec.lines.field] if line["product_id"]]
        found = _messages(products, products.among(ids), spec.products.caution)
        for product_id, message in found.items():
            yield {"code": "product_warning", "message": message, "product_id": product_id}


def _messages(scope: Scope, records: Records, caution: str) -> dict[int, str]:
    """Those that are switched on."""
    message, *switch = names = _fields(caution)
    if not all(map(scope.shows, names)):
        return {}
    stored = [
        {"id": record.id, message: record[message]}
        for record in records
        if record[message] and all(record[name] in ("warning", "block") for name in switch)
    ]
    return {row["id"]: row[message] for row in scope.masked(stored, {message: message})}
