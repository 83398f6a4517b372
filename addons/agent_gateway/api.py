"""All that a pack imports. ``docs/extending.md`` shows how these fit together."""

from .admin import keys
from .kernel.approval import duplicates
from .kernel.compat import ODOO_19, sql_constraints
from .kernel.core import schema
from .kernel.core.canonical import Json, sha256
from .kernel.core.domain import Domain
from .kernel.core.errors import Refusal, invalid, not_in_policy
from .kernel.core.masks import REDACTED
from .kernel.core.text import cut, quote, reveal
from .kernel.declarations.contacts import PARTNER, PARTNER_MASKS, PARTNER_NAMES
from .kernel.declarations.document import AMOUNTS, Document, Lines, Named, Party, Products, Totals
from .kernel.declarations.installed import installed
from .kernel.declarations.limits import Limits
from .kernel.declarations.part import Part
from .kernel.declarations.preset import CHATTER_TOOLS, Preset, add_up, role
from .kernel.declarations.profile import Action, Apart, Expected, Profile, Verdict, lookup_tables
from .kernel.declarations.tool import Level, Reads, all_reads, tool
from .kernel.door import callers
from .kernel.executor import form, notes
from .kernel.executor.new_record import NewRecord
from .kernel.executor.operation import Operation
from .kernel.executor.plan import Entry, Plan
from .kernel.executor.sections import Caution, name_of
from .kernel.executor.trace import Trace
from .kernel.orm.types import Env, Records
from .kernel.policy import groups, policy_format
from .kernel.policy.compiled import Policy
from .kernel.policy.reader import Problem
from .kernel.scope import choosing, hand_over, parts
from .kernel.scope.call import Call, record_url
from .kernel.scope.caller import Caller
from .kernel.scope.rendering import MAX_TEXT, Names, link, moment, record_names, renamed
from .kernel.scope.scope import Scope, rename_rows, rows_of
from .tools.documents import parties
from .tools.documents.sections import Wording

__all__ = [
    "AMOUNTS",
    "CHATTER_TOOLS",
    "MAX_TEXT",
    "ODOO_19",
    "PARTNER",
    "PARTNER_MASKS",
    "PARTNER_NAMES",
    "REDACTED",
    "Action",
    "Apart",
    "Call",
    "Caller",
    "Caution",
    "Document",
    "Domain",
    "Entry",
    "Env",
    "Expected",
    "Json",
    "Level",
    "Limits",
    "Lines",
    "Named",
    "Names",
    "NewRecord",
    "Operation",
    "Part",
    "Party",
    "Plan",
    "Policy",
    "Preset",
    "Problem",
    "Products",
    "Profile",
    "Reads",
    "Records",
    "Refusal",
    "Scope",
    "Totals",
    "Trace",
    "Verdict",
    "Wording",
    "add_up",
    "all_reads",
    "callers",
    "choosing",
    "cut",
    "duplicates",
    "form",
    "groups",
    "hand_over",
    "installed",
    "invalid",
    "keys",
    "link",
    "lookup_tables",
    "moment",
    "name_of",
    "not_in_policy",
    "notes",
    "parties",
    "parts",
    "policy_format",
    "quote",
    "record_names",
    "record_url",
    "rename_rows",
    "renamed",
    "reveal",
    "role",
    "rows_of",
    "schema",
    "sha256",
    "sql_constraints",
    "tool",
]  # fmt: skip
