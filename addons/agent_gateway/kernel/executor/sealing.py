"""Nothing leaves Odoo while a change is being judged.

What Odoo's own senders are asked to send is dropped in a rehearsal, and in a real run waits for the
commit. In a rehearsal no other code can open a connection either.
"""

import contextlib
import functools
import logging
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from odoo.models import BaseModel

from ..orm.types import Cursor, Records
from .trace import Trace

_logger = logging.getLogger(__name__)

SENDERS = {
    "mail.mail": "send",
    "sms.sms": "send",
    "snailmail.letter": "_snailmail_print",
    "ir.actions.server": "_run_action_webhook",
}
# Python's audit events. The last two cover a connection that was opened earlier and kept.
_NETWORK = frozenset(
    {
        *("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"),
        *("socket.sendto", "socket.sendmsg", "http.client.send", "smtplib.send"),
    }
)
# Apart from the trace's own variable, since the seal also holds while an automation runs.
_SEALED: ContextVar[Trace | None] = ContextVar("agent_gateway_seal", default=None)
current = _SEALED.get


def is_rehearsal() -> bool:
    trace = current()
    return bool(trace and trace.rehearsal)


@contextlib.contextmanager
def sealed(trace: Trace) -> Iterator[None]:
    if trace.rehearsal:
        _watch_the_network()
    token = _SEALED.set(trace)
    try:
        with _without_commits(trace.env.cr):
            yield
    finally:
        _SEALED.reset(token)


@contextlib.contextmanager
def _without_commits(cr: Cursor) -> Iterator[None]:
    """Business code that commits would make a change stand before its verdict."""
    earlier = vars(cr).get("commit")
    cr.commit = cr.flush
    try:
        yield
    finally:
        del cr.commit
        if earlier:
            cr.commit = earlier


@functools.cache
def _watch_the_network() -> None:
    sys.addaudithook(_refuse_connections)


def _refuse_connections(event: str, _arguments: Any) -> None:
    if event in _NETWORK and (trace := current()) and trace.rehearsal:
        trace.tried_to_connect = True
        raise ConnectionRefusedError("A rehearsal opens no connection.")


def held(send: Callable[..., Any]) -> Callable[..., Any]:
    """A model's sending method, made to heed the seal."""

    @functools.wraps(send)
    def holding(records: Records, *args: Any, **kwargs: Any) -> Any:
        if current() is None:
            return send(records, *args, **kwargs)
        hold(records, send.__name__, *args, **kwargs)
        return None

    holding.__dict__["heeds_the_seal"] = True
    return holding


def hold(records: Records, method: str, *args: Any, **kwargs: Any) -> None:
    """Call a method once the transaction is committed, which a rehearsal never is."""

    def send() -> None:
        try:
            with records.env.registry.cursor() as cr:
                own, *rest = (_moved_to(cr, value) for value in (records, *args))
                getattr(own, method)(*rest, **kwargs)
        except Exception:
            _logger.exception("%s.%s failed after the commit", records._name, method)

    records.env.cr.postcommit.add(send)


def _moved_to(cr: Cursor, value: Any) -> Any:
    return value.with_env(value.env(cr=cr)).exists() if isinstance(value, BaseModel) else value
