"""Uvicorn waits for ever for a request to arrive. This bounds the time, number and size."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE_SECONDS, MAX_OPEN, MAX_WAITING, MAX_HELD_BYTES = 15, 400, 128, 4 << 20
_waiting: dict["Impatient", asyncio.TimerHandle] = {}


class Impatient(H11Protocol):
    """Over a cap, the connection that has waited longest goes, so a new caller always gets in."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.held = 0
        setattr(transport, "max_size", 8192)  # noqa: B010 (one read; all may come in one turn)
        super().connection_made(transport)
        self.handle_events()

    def data_received(self, data: bytes) -> None:
        self.held += len(data)
        super().data_received(data)

    def handle_events(self) -> None:
        super().handle_events()
        if self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            self._end_wait(drop=False)
        elif self not in _waiting:
            _waiting[self] = self.loop.call_later(PATIENCE_SECONDS, self._end_wait)
        while len(_waiting) > MAX_WAITING or sum(one.held for one in _waiting) > MAX_HELD_BYTES:
            next(iter(_waiting))._end_wait()

    def _end_wait(self, *, drop: bool = True) -> None:
        self.held = 0
        if timer := _waiting.pop(self, None):
            timer.cancel()
        if drop:
            self.transport.abort()
