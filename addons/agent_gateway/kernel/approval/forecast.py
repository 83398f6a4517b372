"""What approving a waiting proposal would come to now. It is rehearsed, and nothing stays."""

import contextlib
import logging
from dataclasses import dataclass, field

import psycopg2
from odoo import http

from ..core.canonical import Json
from ..core.errors import Refusal
from ..door import ledger
from ..executor import snapshots
from ..executor.plan import Plan, Stale
from ..orm.types import Records
from ..scope import faults
from . import applying, approvers, stored

_logger = logging.getLogger(__name__)


@dataclass
class Forecast:
    plan: Plan
    later: Plan | None = None
    """The same with today's values, if any of them has moved."""
    refusal: Refusal | None = None
    warnings: list[Json] = field(default_factory=list)
    """Those that the agent gets."""


def of(proposal: Records) -> Forecast:
    forecast = Forecast(stored.plan_of(proposal), stored.later_plan_of(proposal))
    if stored.status(proposal) not in stored.OPEN:
        return forecast
    # A page is read in a transaction that may not write, and Odoo's code must not find its session.
    unseen = http.borrow_request() if http.request else contextlib.nullcontext()
    with unseen, proposal.pool.cursor() as cr:
        # Raw query: a PostgreSQL setting. A page does not wait for someone else's edit.
        cr.execute("SET LOCAL lock_timeout = '2s'")
        try:
            if own := proposal.with_env(proposal.env(cr=cr))._gateway_sudo().exists():
                _find_out(own, forecast)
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


def _find_out(own: Records, forecast: Forecast) -> None:
    applying.check_sound(own)
    if approvers.change_of(own).diffs_fields:
        as_made = {"lang": forecast.plan.lang, "allowed_company_ids": own.company_id.ids}
        # With the proposal's own elevated rights: the page shows only what its reader may read.
        later = snapshots.refreshed(own.env(context=as_made), forecast.plan)
        forecast.later = later if later.diff != forecast.plan.diff else None
    if own.op == stored.UNDO:
        if forecast.later:
            raise Stale(forecast.plan, forecast.later)
        return
    call = applying.admitted(own).call(own.env, "forecast")
    with faults.explained(call):
        with contextlib.suppress(Refusal):
            shown = stored.operation_of(own).show(call, forecast.plan)
            forecast.warnings = shown.get("warnings", [])
        try:
            forecast.plan = applying.still_as_approved(own, call, forecast.plan)
        except Stale as stale:
            forecast.later = stale.later
            raise
        ledger.check(call, len(forecast.plan.diff))
