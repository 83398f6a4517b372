"""All that a pack imports. ``docs/extending.md`` shows how these fit together."""

from .chatter import notes
from .compat import ODOO_19
from .core import schema
from .core.canonical import Json
from .core.domain import Domain
from .core.errors import Refusal, invalid
from .core.masks import REDACTED
from .core.text import cut, quote
from .declarations.contacts import PARTNER, PARTNER_MASKS, PARTNER_NAMES
from .declarations.document import AMOUNTS, Document, Lines, Named, Party, Products, Totals
from .declarations.limits import Limits
from .declarations.part import Part
from .declarations.preset import CHATTER_TOOLS, Preset, role
from .declarations.profile import Action, Apart, Expected, Profile, Verdict, lookup_tables
from .declarations.tool import Level, Reads, all_reads, tool
from .documents import parties
from .documents.sections import Wording
from .orm.types import Env, Records
from .policy import policy_format
from .policy.reader import Problem
from .proposals import duplicates
from .scope import choosing, parts
from .scope.call import Call, record_url
from .scope.rendering import MAX_TEXT, Names, link, moment, record_names, renamed
from .scope.scope import Scope, rename_rows, rows_of

__all__ = [
    "AMOUNTS", "CHATTER_TOOLS", "MAX_TEXT", "ODOO_19", "PARTNER", "PARTNER_MASKS", "PARTNER_NAMES",
    "REDACTED", "Action", "Apart", "Call", "Document", "Domain", "Env", "Expected", "Json", "Level",
    "Limits", "Lines", "Named", "Names", "Part", "Party", "Preset", "Problem", "Products",
    "Profile", "Reads", "Records", "Refusal", "Scope", "Totals", "Verdict", "Wording", "all_reads",
    "choosing", "cut", "duplicates", "invalid", "link", "lookup_tables", "moment", "notes",
    "parties", "parts", "policy_format", "quote", "record_names", "record_url", "rename_rows",
    "renamed", "role", "rows_of", "schema", "tool",
]  # fmt: skip
