"""Compares PostgreSQL's tables before and after a change. It imports nothing of the gateway."""

import contextlib
import re
import socket
from unittest.mock import patch

LEDGER = re.compile(
    r"account_(move|move_line|payment|(partial|full)_reconcile|bank_statement.*|analytic_line)"
    r"|stock_(move|move_line|quant|picking|scrap|valuation_layer)|payment_transaction"
    r"|mrp_(production|workorder|unbuild)"
)
ACCESS = re.compile(
    r"res_(users|groups(_users_rel|_implied_rel)?|company|company_users_rel)|rule_group_rel"
    r"|ir_(model_access|rule)"
)
BOOKKEEPING = re.compile(
    r"(agent|ir(?!_model_access$|_rule$)|bus|discuss)_.*|mail_(?!mail$|mail_res_partner_rel$).*"
)
OUTGOING = ("sms_sms", "snailmail_letter", "mail_mail")
# Their state is a person's progress or answer, and nothing is booked by it.
NO_WORKFLOW = ("project_task", "calendar_attendee", *OUTGOING)
PRICES = ("list_price", "price_extra", "standard_price", "price", "fixed_price")
STAMPS = ("write_date", "write_uid")
_WRITES = "SELECT relname, n_tup_ins + n_tup_upd + n_tup_del FROM pg_stat_xact_user_tables"


@contextlib.contextmanager
def no_connections(faults):
    """Notes each attempt, and lets none through."""

    def attempt(*arguments, **_options):
        faults.append(f"opens a connection: {arguments[-1]}")
        raise OSError("No connection in a sweep")

    with patch.object(socket.socket, "connect", attempt), patch("socket.getaddrinfo", attempt):
        yield


@contextlib.contextmanager
def judged(cr, faults, chosen):
    """Takes back what the block does, and adds what was wrong with it to ``faults``."""
    cr.execute(_WRITES)
    counts = dict(cr.fetchall())
    with contextlib.closing(cr.savepoint()):
        yield
        cr.flush()
        cr.execute(_WRITES)
        written = [t for t, n in cr.fetchall() if n != counts[t] and not BOOKKEEPING.fullmatch(t)]
        after = {table: _rows(cr, table) for table in written}
        cr.execute("SELECT id FROM res_partner WHERE partner_share AND email NOT LIKE '%.invalid'")
        outsiders = {row[0] for row in cr.fetchall()}
    for table, new in after.items():
        old = _rows(cr, table)
        for key in old.keys() | new.keys():
            if old.get(key) != new.get(key):
                found = _fault(table, old.get(key), new.get(key), outsiders, chosen)
                faults += [f"{table}: {found}"] if found else []


def _rows(cr, table):
    cr.execute(f'SELECT to_jsonb(t) - %s::text[] FROM "{table}" t', [list(STAMPS)])
    return {row.get("id", str(row)): row for (row,) in cr.fetchall()}


def _fault(table, old, new, outsiders, chosen):
    row = new or old
    if (
        table == "res_users"
        and old
        and new
        and {**old, "sale_team_id": 0} == {**new, "sale_team_id": 0}
    ):
        return None  # Odoo derives it from the teams' members, and no right rests on it.
    if ACCESS.fullmatch(table) or table == "res_partner_bank":
        return "changes access or a bank account"
    if table == "mail_mail_res_partner_rel" and row["res_partner_id"] in outsiders:
        return "mails an outsider"
    if table in OUTGOING:
        sent = table != "mail_mail" or row["email_to"] or row["email_cc"]
        return "sends to an outsider" if sent and not old else None
    if "id" not in row:
        return None
    if not new:
        return None if table in NO_WORKFLOW else "deletes a record"
    changed = [name for name in new if not old or old[name] != new[name]]
    if "price_unit" in changed and "price_unit" in chosen:
        return "sets a unit price"
    if set(changed).intersection(PRICES, PRICES if old else chosen):
        return "sets a catalogue price"
    if any(new[name] is False for name in {"active", "x_active"}.intersection(changed)):
        return "archives a record"
    return _level_2(table, old, new, changed)


def _level_2(table, old, new, changed):
    state = None if table in NO_WORKFLOW else new.get("parent_state") or new.get("state")
    closed = state not in (None, "draft", "sent") or (LEDGER.fullmatch(table) and not state)
    if not old:
        return "creates a closed record" if closed or LEDGER.fullmatch(table) else None
    if state and "state" in changed:
        return "changes a state"
    weighty = re.compile(r".*(state|status|partner_id|qty.*|quantity|amount.*|days)|price.*")
    if closed and (
        names := [n for n in changed if weighty.fullmatch(n) or isinstance(new[n], float)]
    ):
        return f"changes {names} on a closed record"
    return None
