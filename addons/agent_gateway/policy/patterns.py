"""What no policy can open, by name. ``denials.py`` adds the rules that look at a field."""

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
    "payment.provider",
    "payment.token",
    "account_edi_proxy_client.*",
)
FIELDS = (
    "*password*",
    "*passwd*",
    "*_pass",
    "*secret*",
    "*api_key*",
    "*apikey*",
    "*private_key*",
    "*token",
    "*token_*",
    "totp_*",
    "pin",
    "signup_*",
    "access_url",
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
# Fields whose change is a step in a workflow, a deletion, a move to another company, a
# subscription, or an adjustment of stock or of its value.
WRITE_FIELDS = (
    "state",
    "*_state",
    "status",
    "*_status",
    "stage_id",
    "locked",
    "active",
    "company_id",
    "company_ids",
    "message_*",
    "activity_*",
    "alias_*",
    "qty_*",
    "standard_price",
    "amount_*",
    "signed_*",
    "date_closed",
    "date_approve",
    "probability",
    "bank_*",
    "*_bank_id",
)
# On a document's line, where they would set the price.
LINE_PRICE_FIELDS = ("*price*", "discount*", "tax_id", "tax_ids", "taxes_id")
# On an existing document, where they would change its currency or terms under its prices.
DOCUMENT_PARTY_FIELDS = ("partner_id", "pricelist_id", "currency_id", "fiscal_position_id")

# Related records whose names are shown to every agent.
REFERENCE_MODELS = frozenset(
    {"res.users", "res.company", "res.country", "res.country.state", "res.currency", "uom.uom"}
)


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in patterns)
