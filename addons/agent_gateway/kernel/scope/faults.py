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
from . import wording
from .access import Access

_WRITING = frozenset({"write", "create", "flush_all"})
_NO_WORDING = "A rule in Odoo refuses these values."
WITHHELD = "An administrator can read Odoo's whole sentence in the audit, by the call_id."


@contextlib.contextmanager
def explained(call: Access) -> Iterator[None]:
    """Turn Odoo's errors into refusals, none of which repeats a value."""
    try:
        yield
    except (UserError, RedirectWarning, psycopg2.Error) as error:
        refusal = _refusal(call, error)
        if refusal is None:
            raise
        raise refusal.withholding(str(error.args[0] if error.args else error)) from error
    except Exception as error:
        if isinstance(error, Refusal) or not _is_odoos_answer_to_a_write(error):
            raise
        message = f"Odoo cannot take one of these values. Check their form. {WITHHELD}"
        raise Refusal("business_rule", message).withholding(repr(error)) from error


def _is_odoos_answer_to_a_write(error: Exception) -> bool:
    """Business code often parses a value and lets the parser's own error through."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    ours = "agent_gateway" in str(frames[-1].f_globals.get("__name__"))
    return not ours and any(frame.f_code.co_name in _WRITING for frame in frames)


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
        return Refusal("business_rule", _constraint_sentence(call, error)).because("odoo")
    if isinstance(error, psycopg2.DataError):
        return Refusal("invalid_arguments", "A value is outside what the database can hold.")
    if isinstance(error, errors.ProgramLimitExceeded):
        return Refusal("too_large", "A value is too long for the database to index. Shorten it.")
    if isinstance(error, psycopg2.Error):
        return None
    sentence = str(error.args[0])
    fixed = cut(wording.fixed(error, sentence, call.env.lang) or _NO_WORDING, 4000)
    has_gaps = wording.GAP in fixed or fixed == _NO_WORDING
    refusal = Refusal("business_rule", f"{fixed} ({WITHHELD})" if has_gaps else fixed)
    return refusal if fixed == _NO_WORDING else refusal.because("odoo")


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
