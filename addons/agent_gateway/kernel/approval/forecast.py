"""What approving a waiting proposal would come to now. Nothing stays of what is tried."""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field

import psycopg2
from odoo import http

from .. import quotas
from ..core.canonical import Json
from ..core.errors import Refusal
from ..executor import snapshots
from ..executor.plan import Plan, Stale
from ..orm.types import Records
from ..policy import meaning
from ..scope import borrowing, faults
from ..scope.call import Call
from . import applying, claims, selection, stored

_logger = logging.getLogger(__name__)

MAX_REHEARSED = 5
"""A longer list is only compared with its records, until it is approved."""


@dataclass
class Forecast:
    plan: Plan
    later: Plan | None = None
    """The same with today's values, if any of them has moved."""
    refusal: Refusal | None = None
    """What stops all of it."""
    stale_rows: dict[int, Refusal] = field(default_factory=dict)
    """What stops single rows of a list."""
    warnings: list[Json] = field(default_factory=list)
    """Those that the agent gets."""
    has_moved: bool = False
    """Whether any value of its diff differs by now, even one that it only adds to."""

    @property
    def is_lost(self) -> bool:
        return bool(self.refusal and self.refusal.code not in applying.TRANSIENT)


def of(proposal: Records, *, at_a_glance: bool = False) -> Forecast:
    """``at_a_glance`` rehearses only what cannot be compared with its records."""
    forecast = Forecast(stored.plan_of(proposal), stored.later_plan_of(proposal))
    if stored.status(proposal) not in stored.OPEN:
        return forecast
    # A page is read in a transaction that may not write.
    with proposal.pool.cursor() as cr:
        # Raw query: PostgreSQL settings. A page does not wait for someone else's edit, and does not
        # hold one up for long with the row locks of its rehearsal.
        cr.execute(
            "SET LOCAL lock_timeout = '2s'; SET LOCAL statement_timeout = '5s';"
            " SET LOCAL idle_in_transaction_session_timeout = '10s'"
        )
        try:
            if own := proposal.with_env(proposal.env(cr=cr))._gateway_sudo().exists():
                _find_out(own, forecast, at_a_glance=at_a_glance)
        except Refusal as refusal:
            forecast.refusal = refusal
        except psycopg2.OperationalError:
            forecast.refusal = Refusal("timeout", "")
        except Exception:
            _logger.exception("Proposal %s could not be rehearsed", proposal.id)
            forecast.refusal = Refusal("internal_error", "")
        finally:
            cr.rollback()
    return forecast


@contextlib.contextmanager
def as_agent(own: Records) -> Iterator[Call]:
    """A call of the proposal's agent. Odoo's code must not find the person's session in it."""
    applying.check_sound(own)
    with http.borrow_request() if http.request else contextlib.nullcontext():
        call = applying.admitted(own).call(own.env, "forecast")
        with faults.explained(call), borrowing.to_read(call):
            yield call


def compare(own: Records, forecast: Forecast, call: Call | None) -> None:
    """Note the rows whose records have moved on. An undo has no call."""
    plan = forecast.plan
    as_made = {"lang": plan.lang, "allowed_company_ids": own.company_id.ids}
    # With the proposal's own elevated rights: the page shows only what its reader may read.
    later = snapshots.refreshed(own.env(context=as_made), plan)
    forecast.has_moved = later.diff != plan.diff
    if changed := claims.changed_rows(own, plan, later):
        forecast.later = later
        forecast.stale_rows = dict.fromkeys(changed, Stale(plan, later))
    forecast.stale_rows.update(_out_of_reach(own, plan, call))


def _out_of_reach(own: Records, plan: Plan, call: Call | None) -> Iterator[tuple[int, Refusal]]:
    for model in {entry["model"] for entry in plan.diff if entry["id"]}:
        rows = {n: e for n, e in enumerate(plan.diff, 1) if e["model"] == model and e["id"]}
        records = own.env[model].browse(entry["id"] for entry in rows.values())
        found = set((call.rule_scope(model).among(records.ids) if call else records.exists()).ids)
        any_closed = meaning.closed_document(records.browse(found))
        for row, entry in rows.items():
            if entry["id"] not in found:
                message = f"The {model} {entry['id']} is deleted, archived or out of scope."
                yield row, Refusal("not_found", message)
            elif (
                any_closed
                and meaning.closed_document(records.browse(entry["id"]))
                and not set(entry["changes"]).issubset(meaning.harmless(records))
            ):
                yield row, Refusal("invalid_state", f"This {model} is no longer a draft.")


def _is_partly_stale(own: Records, forecast: Forecast) -> bool:
    """Raises if no row is left."""
    if not forecast.stale_rows:
        return False
    size = selection.count(own) if own.state == "pending" else 1
    if size > 1 and len(selection.with_their_groups(own, forecast.stale_rows)) < size:
        return True
    raise forecast.stale_rows[min(forecast.stale_rows)]


def _find_out(own: Records, forecast: Forecast, *, at_a_glance: bool) -> None:
    if own.op == stored.UNDO:
        applying.check_sound(own)
        compare(own, forecast, None)
        _is_partly_stale(own, forecast)
        return
    with as_agent(own) as call:
        plan, operation = forecast.plan, stored.operation_of(own)
        is_long = operation.diffs_fields and len(plan.diff) > MAX_REHEARSED
        if operation.diffs_fields:
            compare(own, forecast, call)
        is_settled = at_a_glance and operation.diffs_fields and not forecast.has_moved
        if not at_a_glance and (not is_long or _has_long_text(call, plan)):
            with contextlib.suppress(Refusal):
                forecast.warnings = operation.show(call, plan).get("warnings", [])
        if not (_is_partly_stale(own, forecast) or is_long or is_settled):
            _rehearse(own, forecast, call)
        quotas.check_writes(call, len(plan.diff) - len(forecast.stale_rows))


def _has_long_text(call: Call, plan: Plan) -> bool:
    """Only that earns a step a warning, which is dear to work out for each of a long list."""
    changed = {(entry["model"], name) for entry in plan.diff for name in entry["changes"]}
    return any(call.env[model]._fields[name].type in ("text", "html") for model, name in changed)


def _rehearse(own: Records, forecast: Forecast, call: Call) -> None:
    try:
        forecast.plan = applying.still_as_approved(own, call, forecast.plan)
    except Stale as stale:
        forecast.later = stale.later
        raise
    except Refusal as refusal:
        if "step" not in refusal.details or refusal.code in applying.TRANSIENT:
            raise
        forecast.stale_rows[refusal.details["step"]] = refusal
        _is_partly_stale(own, forecast)
