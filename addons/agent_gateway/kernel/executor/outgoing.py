"""Nothing leaves Odoo while a change is being judged.

What Odoo's own senders are asked to send is dropped in a rehearsal, and in a real run waits for the
commit. Unless a person has approved, no other code can reach a host that the policy does not trust.
"""

import contextlib
import functools
import logging
import sys
from collections.abc import Callable, Iterator
from typing import Any

from odoo.models import BaseModel

from ..audit import outbox
from ..core.errors import Refusal
from ..core.text import cut
from ..orm.savepoints import after_commit
from ..orm.types import Cursor, Records
from ..policy import trust
from ..scope.call import Call
from . import messages
from .trace import Mode, Trace, current

_logger = logging.getLogger(__name__)

WEBHOOK = ("base", "ir.actions.server", "_run_action_webhook")
# Each is the addon that defines it, the model and the method.
SENDERS = (
    ("mail", "mail.mail", "send"),
    ("sms", "sms.sms", "send"),
    ("snailmail", "snailmail.letter", "_snailmail_print"),
    WEBHOOK,
)

# Python's audit events. Sending has some of its own, which cover a connection that was kept.
_LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
_ADDRESSED = ("socket.connect", "socket.sendto", "socket.sendmsg")
_WATCHED = frozenset({*_LOOKUPS, *_ADDRESSED, "http.client.send", "smtplib.send"})


class NeedsService(Refusal):
    """A change failed after it had been refused a connection."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(
            "business_rule",
            "Odoo needs an outside service for this change, and calls none before an approval."
            " A person has to do it in Odoo, or an administrator can trust that service.",
        )
        self.withholding(
            f"Odoo's code tried to reach: {', '.join(trace.refused_hosts)}."
            " To allow that, add the host to the agent's Trusted Hosts."
        )


@contextlib.contextmanager
def held(trace: Trace) -> Iterator[None]:
    _watch_the_network()
    trace.later_work = after_commit(trace.env.cr)
    with _without_commits(trace.env.cr):
        yield
    note_later_work(trace)


@contextlib.contextmanager
def explained(trace: Trace) -> Iterator[None]:
    """Code that is refused a connection can fail in any way, and its own words would mislead."""
    try:
        yield
    except Exception as error:
        if trace.refused_hosts and not trace.is_closed:
            raise NeedsService(trace) from error
        raise


def note_later_work(trace: Trace) -> None:
    """Code that asks to be run after the commit would escape the trace, as a queued job does."""
    for function in after_commit(trace.env.cr):
        if function not in trace.later_work:
            trace.later_work.append(function)
            trace.report(messages.of_later_work(function))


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


def _refuse_connections(event: str, arguments: Any) -> None:
    if event not in _WATCHED or not (trace := current()) or trace.mode is Mode.APPROVED:
        return
    for host in _hosts(event, arguments, trace):
        if not trust.trusts_host(trace.trusts, host):
            trace.refused_hosts[host] = None
            raise ConnectionRefusedError("No person has approved this change.")
        trace.trusted_hosts[host] = None


def _hosts(event: str, arguments: Any, trace: Trace) -> list[str]:
    if event in _LOOKUPS:
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else str(arguments[0])
        trace.looked_up = host, str(arguments[1]) if len(arguments) > 1 else ""
        return [host]
    if event in _ADDRESSED:
        host, port = arguments[1][:2] if isinstance(arguments[1], tuple) else (arguments[1], None)
        name, looked_up_port = trace.looked_up
        # A name's addresses change from one lookup to the next, so they are not compared.
        is_number = ":" in str(host) or str(host).replace(".", "").isdecimal()
        return [name if is_number and str(port) == looked_up_port else str(host)]
    connection = arguments[0]
    if event == "smtplib.send":
        return [str(connection._host)]
    return [connection.host, *filter(None, [connection._tunnel_host])]


def holding(send: Callable[..., Any]) -> Callable[..., Any]:
    """A model's sending method, made to wait for the verdict."""

    @functools.wraps(send)
    def send_or_hold(records: Records, *args: Any, **kwargs: Any) -> Any:
        if not (trace := current()):
            return send(records, *args, **kwargs)
        if (records._name, send.__name__) == WEBHOOK[1:]:
            trace.report(messages.of_webhook(records))  # It leaves no row in any queue.
        hold(records, send.__name__, *args, **kwargs)
        return None

    send_or_hold.__dict__["is_held"] = True
    return send_or_hold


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


def record_trusted(trace: Trace, call: Call) -> None:
    """What left with no person, because the policy trusts it, gets an audit entry of its own."""
    sent = [f"{one['channel']} by {one['trusted']}" for one in trace.messages if "trusted" in one]
    sent += [f"a call to {host}" for host in trace.trusted_hosts]
    if sent and trace.mode is Mode.UNAPPROVED:
        summary = cut(f"Trusted, with no person: {'; '.join(dict.fromkeys(sent))}", 1000)
        entry = {"event": "decision", "status": "trusted", "call_id": call.id, "actor": None}
        outbox.post(call.env, {**entry, **call.caller.facts(), "summary": summary})
