"""When a request is sent again, and when a connection is used again. The peer is a script."""

import asyncio
import json
import xmlrpc.client
from contextlib import suppress

import pytest

from odoo_agent_bridge import waiting
from odoo_agent_bridge.gateway import Gateway
from odoo_agent_bridge.refusals import Refusal
from odoo_agent_bridge.settings import Settings

DONE = {"result": {}}
BUSY = {"refusal": {"error": "quota_exceeded", "message": "Wait.", "cause": "calls_at_once"}}
SPENT = {"refusal": {"error": "quota_exceeded", "message": "No more today."}}
LOST = None


class Peer:
    """Keeps its connections, as a proxy does. `answer` gives a reply, or `LOST` to hang up."""

    def __init__(self, answer):
        self.answer, self.tools, self.connections = answer, [], []

    async def serve(self, reader, writer):
        self.connections.append(writer)
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                (text,), _ = xmlrpc.client.loads(await self._body(reader))
                self.tools.append(tool := json.loads(text)["tool"])
                if (reply := self.answer(tool)) is LOST:
                    break
                body = xmlrpc.client.dumps((json.dumps(reply),), methodresponse=True).encode()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        writer.close()

    async def _body(self, reader):
        await reader.readuntil(b"\r\n\r\n")
        return await reader.readuntil(b"</methodCall>\n")

    def play(self, scene, timeout=30):
        async def run():
            server = await asyncio.start_server(self.serve, "127.0.0.1", 0)
            origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            settings = Settings(origin=origin, path="", db="db", timeout=timeout, tls=None)
            try:
                return await scene(Gateway(settings, "key", "session"))
            finally:
                server.close()

        return asyncio.run(run())


def in_order(*replies):
    left = iter(replies)
    return Peer(lambda _tool: next(left))


def one_call(gateway):
    return gateway.call_tool("write", {})


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def test_a_call_that_was_turned_away_is_sent_until_it_runs():
    peer = in_order(BUSY, BUSY, DONE)
    assert (peer.play(one_call), len(peer.tools)) == ({}, 3)


@pytest.mark.parametrize(("last", "message"), [(SPENT, "No more today"), (LOST, "may have run")])
def test_no_other_outcome_is_sent_again(last, message):
    peer = in_order(BUSY, last)
    with pytest.raises(Refusal, match=message):
        peer.play(one_call)
    assert len(peer.tools) == 2


def test_the_wait_ends_with_the_addons_refusal():
    async def three(gateway):
        return await asyncio.gather(*(one_call(gateway) for _ in "abc"), return_exceptions=True)

    refusals = Peer(lambda _tool: BUSY).play(three, timeout=1)
    assert [refused.body for refused in refusals] == [BUSY["refusal"]] * 3


def test_a_line_holds_up_no_read_has_an_end_and_never_sends_a_cancelled_call(monkeypatch):
    monkeypatch.setattr(waiting, "MAX_WAITING", 3)
    peer, ran = Peer(lambda tool: DONE if tool == "read" else BUSY), []

    async def scene(gateway):
        first = asyncio.create_task(one_call(gateway))
        await until(lambda: len(peer.tools) > 1)
        second, cancelled = (asyncio.create_task(one_call(gateway)) for _ in "ab")
        assert await gateway.call_tool("read", {}) == {}
        with pytest.raises(Refusal, match="Wait"):
            await one_call(gateway)
        cancelled.cancel()
        peer.answer = lambda tool: ran.append(tool) or DONE
        await asyncio.gather(first, second)

    peer.play(scene)
    assert ran == ["write", "write"]


def test_a_connection_is_kept_and_one_that_was_closed_meanwhile_costs_no_call():
    peer = Peer(lambda _tool: DONE)

    async def scene(gateway):
        for _ in "abc":
            await one_call(gateway)
        [kept] = peer.connections
        kept.close()
        await kept.wait_closed()
        return await one_call(gateway)

    assert (peer.play(scene), len(peer.tools), len(peer.connections)) == ({}, 4, 2)


def test_a_request_that_a_kept_connection_lost_is_not_sent_again():
    peer = in_order(DONE, LOST)

    async def twice(gateway):
        await one_call(gateway)
        await one_call(gateway)

    with pytest.raises(Refusal, match="may have run"):
        peer.play(twice)
    assert (len(peer.tools), len(peer.connections)) == (2, 1)
