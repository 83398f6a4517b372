"""What no policy can open, by name. ``denials.py`` adds the rules that look at a field."""

import functools
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

# Secrets, users, access control, code, configuration, mail, and the gateway's own models.
MODELS = (
    "agent.*",
    "ir.*",
    "base",
    "base.*",
    "base_import.*",
    "res.users",
    "res.users.*",
    "res.groups",
    "res.groups.*",
    "res.config*",
    "res.device*",
    "*.settings",
    "auth.*",
    "auth_*",
    "change.password.*",
    "certificate.*",
    "mail.*",
    "mailing.*",
    "discuss.*",
    "bus.*",
    "fetchmail.*",
    "sms.*",
    "snailmail.*",
    "phone.blacklist",
    "iap.*",
    "digest.*",
    "portal.*",
    "web_editor.*",
    "web_tour.*",
    "website",
    "website.page",
    "website.visitor",
    "theme.*",
    "studio.*",
    "queue.*",
    # Logs of other models' values, which would pass by those models' rules and masks.
    "auditlog.*",
    "audit.log*",
    "record.changeset*",
    "data_cleaning.*",
    "data_merge.*",
    "data_recycle.*",
    "privacy.*",
    "payment.provider",
    "payment.token",
    "account_edi_proxy_client.*",
)
# A model with both of a pair is such a log too, whatever its name.
LOG_FIELDS = (("old_value", "new_value"), ("old_value_text", "new_value_text"))
# A secret's name ends a word, so `client_secret` and `authtoken` match, and `secretary` does not.
_SECRET = re.compile(
    r"(passw(or)?d|secret|token|(api|private)_?key)(s|key|hash)?\d*(_|$)"
    r"|_pass$|^(totp|signup)_|^(pin|access_url)$"
)

# Readable under a policy and never writable: ledgers, stock, money, prices and reference data.
WRITE_MODELS = (
    "account.*",
    "stock.*",
    "payment.*",
    "pos.*",
    "mrp.production",
    "mrp.workorder",
    "loyalty.*",
    "delivery.*",
    "product.pricelist*",
    "res.partner.bank",
    "res.bank",
    "res.company",
    "res.currency*",
    "res.country*",
    "res.lang",
    "uom.*",
    "decimal.precision",
    "*.stage",
)
# No side effect may create, assign or delete these, whatever a profile expects.
LEDGERS = (
    "account.move*",
    "account.payment",
    "account.*.reconcile",
    "account.bank.statement*",
    "account.analytic.line",
    "stock.move*",
    "stock.quant*",
    "stock.picking",
    "stock.scrap",
    "stock.valuation.*",
    "product.value",
    "payment.transaction",
    "pos.order*",
    "pos.payment",
    "pos.session",
    "mrp.production",
    "mrp.workorder",
    "mrp.unbuild",
    "loyalty.card",
)
ACCESS_CONTROL = (
    "res.users",
    "res.users.apikeys",
    "res.groups*",
    "res.company",
    "ir.model.access",
    "ir.rule",
    "auth*",
    "project.collaborator",
    "agent.agent",
    "agent.key",
    "agent.*.rule",
)
BANK_ACCOUNTS = "res.partner.bank"
TIMESHEETS = "account.analytic.line"
# The exceptions to the lists above, by model and operation. Each always needs a person.
PROPOSABLE = {
    ("stock.warehouse.orderpoint", "write"): ("product_min_qty", "product_max_qty"),
    (TIMESHEETS, "create"): ("name", "date", "unit_amount", "project_id", "task_id"),
}
# What Odoo stores on a document as it prints it.
SET_BY_PRINTING = (
    "access_token",
    "qr_code_method",
    "message_main_attachment_id",
    "is_manually_modified",
)
PERSON_FIELDS = ("employee_id", "user_id", "user_ids")

# Not even Odoo's own code reads these for an agent that has no operator, unless it uses sudo.
NEVER_LENT = (
    *("agent.*", "ir.config_parameter", "ir.mail_server", "res.users.apikeys*", "auth*"),
    *("certificate.*", "fetchmail.*", "iap.*", "payment.provider", "payment.token"),
)
# Writing these changes no business, wherever it happens.
LOGS = ("bus.*", "ir.logging", "ir.profile")

# On any model: a move to another company, a subscription, or a door for incoming mail.
WRITE_FIELDS = ("company_id", "company_ids", "message_*", "activity_*", "alias_*")
# The second net, for a model without a profile: names of steps in a workflow, of adjustments and
# of bank details, each with the types of field on which the name means that.
_NUMBERS = ("integer", "float", "monetary")
STEP_FIELDS = {
    ("state", "status"): ("selection", "char", "boolean"),
    ("*_state", "*_status"): ("selection", "boolean"),
    ("locked", "active"): ("boolean",),
    ("qty_deliver*", "qty_invoic*", "qty_receiv*", "qty_produc*", "qty_done"): _NUMBERS,
    ("amount_paid", "amount_residual", "standard_price", "probability"): _NUMBERS,
    ("signed_*", "date_closed", "date_approve"): ("char", "date", "datetime", "many2one"),
    ("bank_*", "*_bank_id"): ("char", "many2one", "many2many"),
}
# On a model without a profile, a number with one of these words in its name needs a person.
FIGURE_WORDS = frozenset(
    {"amount", "cost", "discount", "fee", "price", "qty", "quantity", "subtotal", "total"}
)
STATE_FIELDS = tuple(p + name for p in ("", "x_", "x_studio_") for name in ("state", "status"))
# On a document's line, where they would set the price.
LINE_PRICE_FIELDS = ("*price*", "discount*", "tax_id", "tax_ids", "taxes_id")
# On an existing document, where they would change its currency or terms under its prices.
DOCUMENT_PARTY_FIELDS = ("partner_id", "pricelist_id", "currency_id", "fiscal_position_id")

# Related records whose names are shown to every agent.
REFERENCE_MODELS = frozenset(
    {"res.users", "res.company", "res.country", "res.country.state", "res.currency", "uom.uom"}
)


def matches(name: str, patterns: Iterable[str]) -> bool:
    return _matches(name.lower(), tuple(patterns))


@functools.lru_cache(maxsize=20_000)
def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def is_secret(name: str) -> bool:
    return bool(_SECRET.search(re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def bare(name: str) -> str:
    """A field's name without the prefix that Odoo demands of a custom one."""
    return re.sub("^x_(studio_)?", "", name.lower())
