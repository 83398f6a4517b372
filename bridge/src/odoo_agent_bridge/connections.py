"""Uvicorn waits for ever for a request to arrive. This bounds the time, number and size."""

import asyncio
from contextlib import suppress

import h11

PATIENCE_SECONDS, MAX_OPEN, MAX_WAITING, MAX_HELD_BYTES = 15, 400, 128, 4 << 20
_waiting: dict["Impatient", asyncio.TimerHandle] = {}


class Impatient(asyncio.Protocol):
    """Stands before the server's own protocol, and follows the requests that pass.

    Over a cap, the connection that has waited longest goes, so a new caller always gets in.
    Between two requests, the server closes an idle connection itself.
    """

    def __init__(self, server: asyncio.Protocol) -> None:
        self.server, self.request, self.held = server, h11.Connection(h11.SERVER), 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.transport = transport
        setattr(transport, "max_size", 8192)  # noqa: B010 (one read; all may come in one turn)
        self.server.connection_made(transport)
        self._wait()

    def data_received(self, data: bytes) -> None:
        self.server.data_received(data)
        with suppress(h11.RemoteProtocolError):  # The server refuses it too, or the time runs out.
            while data and self._completes_a_request(data):
                data, _closed = self.request.trailing_data
                self.request = h11.Connection(h11.SERVER)
                self._end_wait()
        if data:
            self.held += len(data)
            self._wait()

    def eof_received(self) -> bool | None:
        return self.server.eof_received()

    def connection_lost(self, error: Exception | None) -> None:
        self._end_wait()
        self.server.connection_lost(error)

    def pause_writing(self) -> None:
        self.server.pause_writing()

    def resume_writing(self) -> None:
        self.server.resume_writing()

    def _completes_a_request(self, data: bytes) -> bool:
        self.request.receive_data(data)
        while (event := self.request.next_event()) is not h11.NEED_DATA:
            if isinstance(event, h11.EndOfMessage):
                return True
        return False

    def _wait(self) -> None:
        if self not in _waiting:
            _waiting[self] = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._drop)
        while len(_waiting) > MAX_WAITING or sum(one.held for one in _waiting) > MAX_HELD_BYTES:
            next(iter(_waiting))._drop()

    def _end_wait(self) -> None:
        self.held = 0
        if timer := _waiting.pop(self, None):
            timer.cancel()

    def _drop(self) -> None:
        self._end_wait()
        self.transport.abort()
