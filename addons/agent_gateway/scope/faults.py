"""What an agent is told when Odoo raises."""

import contextlib
import traceback
from collections.abc import Iterator

import psycopg2
from odoo.exceptions import AccessError, MissingError, RedirectWarning, UserError
from psycopg2 import errors

from .. import compat
from ..core.errors import Refusal
from ..core.text import cut
from .access import Access
from .scrubbing import without_hidden_values


@contextlib.contextmanager
def explained(call: Access) -> Iterator[None]:
    """Turn Odoo's errors into refusals. Use it inside a savepoint, while the cache is whole."""
    try:
        yield
    except (UserError, RedirectWarning, psycopg2.Error) as error:
        refusal = _refusal(call, error)
        if refusal is None:
            raise
        raise refusal from error


def _refusal(call: Access, error: Exception) -> Refusal | None:
    # These errors name records and values that the user may not read, so their text is fixed.
    if isinstance(error, AccessError):
        return Refusal(
            "policy_denied",
            "Odoo's access rights do not allow this."
            " An administrator can run Check access on the agent to see what is missing.",
        )
    if isinstance(error, MissingError):
        return Refusal("not_found", "A record is no longer available. Search for it again.")
    if any("check_company" in f.f_code.co_name for f, _ in traceback.walk_tb(error.__traceback__)):
        return Refusal("business_rule", "These records belong to different companies.")
    if isinstance(error, errors.QueryCanceled):
        return Refusal("timeout", "The database took too long. Narrow the request and try again.")
    if isinstance(error, psycopg2.IntegrityError):
        return Refusal("business_rule", _constraint_sentence(call, error))
    if isinstance(error, psycopg2.DataError):
        return Refusal("invalid_arguments", "A value is outside what the database can hold.")
    if isinstance(error, errors.ProgramLimitExceeded):
        return Refusal("too_large", "A value is too long for the database to index. Shorten it.")
    if isinstance(error, psycopg2.Error):
        return None
    return Refusal("business_rule", without_hidden_values(call, cut(str(error.args[0]), 4000)))


def _constraint_sentence(call: Access, error: psycopg2.IntegrityError) -> str:
    """The constraint's own message. PostgreSQL's would quote the row."""
    if isinstance(error, errors.NotNullViolation):
        return f"{error.diag.column_name} is required."
    for name in call.env:
        if call.env[name]._table == error.diag.table_name:
            message = compat.constraint_messages(call.env[name]).get(
                error.diag.constraint_name or ""
            )
            if message and isinstance(message, str):
                return message
    return "A constraint of the database refuses these values."
