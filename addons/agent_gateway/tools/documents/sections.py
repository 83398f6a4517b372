"""A proposed draft in the words and formats of the person who decides on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from odoo.tools import format_amount

from ...kernel.core.canonical import Json
from ...kernel.core.text import reveal
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.document import AMOUNTS, Document, Lines
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Caution, Row, Section, name_of, sections, url_of
from ...kernel.orm.types import Env, Records

FILES = "attached_files"


@dataclass(frozen=True, kw_only=True)
class Wording:
    """Whole phrases, translated by the pack, since a noun alone would not fit every grammar."""

    name: str
    new_for: str
    beyond_limits: str
    line_beyond_limits: str


def terms(spec: Document) -> tuple[str, ...]:
    return (spec.party.field, spec.reference, *spec.terms, spec.owner.field)


def hidden(env: Env, wording: Wording) -> Section:
    row = Row(env._("Lines and totals"), None, None, hidden=True)
    return Section("", wording.name, None, [row], is_new=True)


def caution(env: Env, spec: Document, warning: Json) -> Caution:
    """A warning of the kit's own. One that is unknown here stands as the agent got it."""
    code, message = warning["code"], reveal(warning["message"])
    product = env[spec.products.model].browse(warning.get("product_id"))
    if code == "likely_duplicate":
        other = env[spec.model].browse(warning[spec.own_id])
        text = env._("Likely duplicate: %s is much the same.", name_of(other))
        return Caution(text, url_of(other) if other.has_access("read") else None)
    if code == f"{spec.party.key}_warning":
        return Caution(env._("Warning on this contact: %s", message))
    if code == "product_warning":
        names = {"product": name_of(product), "text": message}
        return Caution(env._("Warning on %(product)s: %(text)s", **names))
    if code == "price_changed":
        prices = {side: f"{warning[side]:.15g}" for side in ("was", "now")}
        text = env._("%(product)s cost %(was)s in the document that is copied, and %(now)s now.")
        return Caution(text % {"product": name_of(product), **prices})
    if code == "price_differs":
        figures = {key: f"{warning[key]:.15g}" for key in ("line", "expected_price", "price")}
        text = env._("Line %(line)s: %(expected_price)s was expected, and the price is %(price)s.")
        return Caution(text % figures)
    if code == "code_changed":
        return Caution(env._("The code of line %s meant another product before.", warning["line"]))
    if code == "lines_left_out":
        return Caution(env._("Some lines of the document that is copied are left out."))
    return Caution(message)


def priced(env: Env, spec: Document, wording: Wording, plan: Plan) -> Section:
    """What decides comes first: the limits exceeded, the lines and the totals."""
    [entry] = plan.diff
    changes, is_new = entry["changes"], not entry["id"]
    currency = env["res.currency"].browse(changes["currency_id"]["to"])
    lines = enumerate(changes[spec.lines.field]["to"], 1)
    [head] = sections(env, [_head(env, spec, entry)])
    reasons = "\n".join(_reasons(env, plan.details))
    rows = [
        *([Row(env._("Needs approval"), None, reasons)] if reasons else []),
        *_agreed(env, spec, currency, plan),
        *(_line(env, spec.lines, currency, number, line) for number, line in lines),
        *(_amount(env[spec.model], currency, n, changes[n], is_new=is_new) for n in AMOUNTS),
        *head.rows[1:],
        *_files(env, changes),
    ]
    if note := changes["internal_note"]["to"]:
        rows.append(Row(env._("Agent's note"), None, reveal(note), note=env._("not verified")))
    party = head.rows[0].new or ""
    gist = _gist(env, currency, changes["amount_total"], changes[spec.lines.field]["to"])
    if is_new:
        return Section(wording.new_for, party, None, rows, is_new=True, gist=gist)
    title = f"{head.title}, {party}"
    return Section(env._("New line on"), title, head.url, rows, is_new=True, gist=gist)


def _agreed(env: Env, spec: Document, currency: Records, plan: Plan) -> Iterator[Row]:
    """Each proposed price beside Odoo's own."""
    for _number, product_id, named, odoos in plan.details.get("agreed", ()):
        text = env._(
            "%(product)s: %(price)s, where Odoo's price is %(own)s",
            product=name_of(env[spec.products.model].browse(product_id)),
            price=format_amount(env, named, currency),
            own=format_amount(env, odoos, currency),
        )
        gap = f" ({named / odoos - 1:+.1%})" if odoos else ""
        yield Row(env._("Proposed price"), None, text + gap)


def _files(env: Env, changes: Json) -> list[Row]:
    names = [reveal(file["name"]) for file in changes.get(FILES, {}).get("to", ())]
    return [Row(env._("Files"), None, "\n".join(names))] if names else []


def _gist(env: Env, currency: Records, total: Json, lines: list[Json]) -> str:
    """The total, before and after, and the highest discount."""
    sides = (total[side] for side in ("from", "to") if total[side] is not None)
    amounts = " → ".join(dict.fromkeys(format_amount(env, side, currency) for side in sides))
    discounts = {line["discount"] or 0 for line in lines if not line["display_type"]}
    if not any(discounts):
        return amounts
    names = {"amount": amounts, "discount": f"{max(discounts):g}%"}
    if len(discounts) > 1:
        return str(env._("%(amount)s, with a discount of up to %(discount)s", **names))
    return str(env._("%(amount)s, with a discount of %(discount)s", **names))


def revised(env: Env, spec: Document, plan: Plan, touched: Json) -> Section:
    [entry] = plan.diff
    changes, own = entry["changes"], spec.lines
    currency = env["res.currency"].browse(changes["currency_id"]["to"])

    def text(line: Json | None) -> str | None:
        return _line(env, own, currency, 0, line).new if line else None

    after = {line["id"]: line for line in touched["to"]}
    labels = {True: env._("Changed line"), False: env._("Removed line")}
    moved = {n: changes[n] for n in _shown(spec, entry) if changes[n]["from"] != changes[n]["to"]}
    party = {spec.party.field: changes[spec.party.field]}
    [head] = sections(env, [Entry(model=spec.model, id=entry["id"], changes={**party, **moved})])
    reasons = "\n".join(_reasons(env, plan.details))
    rows = [
        *([Row(env._("Needs approval"), None, reasons)] if reasons else []),
        *_agreed(env, spec, currency, plan),
        *(
            Row(labels[old["id"] in after], text(old), text(after.get(old["id"])))
            for old in touched["from"]
        ),
        *(Row(env._("New line"), None, text(line)) for line in changes[own.field]["to"]),
        *head.rows[1:],
        *_files(env, changes),
    ]
    for name in AMOUNTS:
        old, new = (format_amount(env, changes[name][side], currency) for side in ("from", "to"))
        rows.append(Row(env[spec.model]._fields[name]._description_string(env), old, new))
    gist = _gist(
        env, currency, changes["amount_total"], [*after.values(), *changes[own.field]["to"]]
    )
    dates = [f"{row.label}: {row.new or env._('empty')}" for row in head.rows[1:]]
    title = f"{head.title}, {head.rows[0].new or ''}"
    return Section(head.kind, title, head.url, rows, gist="; ".join([gist, *dates]))


def _shown(spec: Document, entry: Entry) -> list[str]:
    names = dict.fromkeys((*terms(spec), *spec.options, *spec.links))
    return [name for name in names if name in entry["changes"]]


def _head(env: Env, spec: Document, entry: Entry) -> Entry:
    """The party, and a new draft's terms. An address that is the party itself says nothing."""
    values = {name: entry["changes"][name]["to"] for name in _shown(spec, entry)}
    party, fields = values.pop(spec.party.field), env[spec.model]._fields
    others = {
        name: value
        for name, value in values.items()
        if value and not entry["id"] and (fields[name].comodel_name, value) != (PARTNER, party)
    }
    shown = {spec.party.field: party, **others}
    changes = {name: {"from": None, "to": value} for name, value in shown.items()}
    return Entry(model=spec.model, id=entry["id"], changes=changes)


def _reasons(env: Env, details: Json) -> Iterator[str]:
    limits, beyond = details["limits"], details["beyond_limits"]
    if "price" in beyond:
        yield env._("The agent proposes a price.")
    if "max_discount" in beyond:
        limit = f"{limits.get('max_discount', 0):g}%"
        yield env._("A discount is above the agent's limit of %s.", limit)
    if "max_quantity" in beyond:
        limit = f"{limits['max_quantity']:.15g}"
        yield env._("A quantity is above the agent's limit of %s.", limit)
    if "max_amount" in beyond:
        limit = format_amount(env, limits["max_amount"], env.company.currency_id)
        yield env._("The agent may draft up to %s before tax.", limit)


def _line(env: Env, own: Lines, currency: Records, number: int, line: Json) -> Row:
    if line["display_type"]:
        return Row(env._("Line %s", number), None, reveal(line["name"] or ""))
    unit = env["uom.uom"].browse(line[own.unit]).exists().name or ""
    price, subtotal = (
        format_amount(env, line[n], currency) for n in ("price_unit", "price_subtotal")
    )
    discount = " " + env._("less %s", f"{line['discount']:g}%") if line["discount"] else ""
    quantity = f"{line[own.quantity]:.15g} {unit}"
    figures = f"{quantity} \N{MULTIPLICATION SIGN} {price}{discount} = {subtotal}"
    code = f" ({reveal(line[own.party_code])})" if line.get(own.party_code) else ""
    return Row(env._("Line %s", number), None, f"{reveal(line['name'])}{code}\n{figures}")


def _amount(model: Records, currency: Records, name: str, values: Json, *, is_new: bool) -> Row:
    env = model.env
    text = format_amount(env, values["to"], currency)
    if not is_new:
        before = format_amount(env, values["from"], currency)
        text = env._("%(after)s (before: %(before)s)", after=text, before=before)
    return Row(model._fields[name]._description_string(env), None, text)
