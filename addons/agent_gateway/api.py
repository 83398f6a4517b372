"""All that a pack imports. ``docs/extending.md`` shows how these fit together."""

from .agents import keys
from .changes.sections import Caution, name_of
from .chatter import notes
from .compat import ODOO_19, sql_constraints
from .core import schema
from .core.canonical import Json, sha256
from .core.domain import Domain
from .core.errors import Refusal, invalid
from .core.masks import REDACTED
from .core.text import cut, quote, reveal
from .declarations.contacts import PARTNER, PARTNER_MASKS, PARTNER_NAMES
from .declarations.document import AMOUNTS, Document, Lines, Named, Party, Products, Totals
from .declarations.installed import installed
from .declarations.limits import Limits
from .declarations.part import Part
from .declarations.preset import CHATTER_TOOLS, Preset, role
from .declarations.profile import Action, Apart, Expected, Profile, Verdict, lookup_tables
from .declarations.tool import Level, Reads, all_reads, tool
from .documents import parties
from .documents.sections import Wording
from .orm.types import Env, Records
from .pipeline import callers
from .policy import groups, policy_format
from .policy.compiled import Policy
from .policy.reader import Problem
from .proposals import duplicates
from .scope import choosing, parts
from .scope.call import Call, record_url
from .scope.caller import Caller
from .scope.rendering import MAX_TEXT, Names, link, moment, record_names, renamed
from .scope.scope import Scope, rename_rows, rows_of

__all__ = [
    "AMOUNTS", "CHATTER_TOOLS", "MAX_TEXT", "ODOO_19", "PARTNER", "PARTNER_MASKS", "PARTNER_NAMES",
    "REDACTED", "Action", "Apart", "Call", "Caller", "Caution", "Document", "Domain", "Env",
    "Expected", "Json", "Level", "Limits", "Lines", "Named", "Names", "Part", "Party", "Policy",
    "Preset", "Problem", "Products", "Profile", "Reads", "Records", "Refusal", "Scope", "Totals",
    "Verdict", "Wording", "all_reads", "callers", "choosing", "cut", "duplicates", "groups",
    "installed", "invalid", "keys", "link", "lookup_tables", "moment", "name_of", "notes",
    "parties", "parts", "policy_format", "quote", "record_names", "record_url", "rename_rows",
    "renamed", "reveal", "role", "rows_of", "schema", "sha256", "sql_constraints", "tool",
]  # fmt: skip
