"""The ways from a bridge to Odoo: loopback, or nginx with TLS at a distance."""

import asyncio
import multiprocessing
import socket
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from devtools.system import LOOPBACK, free_port
from harness import nginx

ROUND_TRIP = 0.040


@contextmanager
def on_loopback(odoo):
    """Yields what a bridge and the peer need in their environment."""
    yield {"ODOO_URL": odoo.url}


@contextmanager
def at_a_distance(odoo):
    with TemporaryDirectory() as name, socket.create_server((LOOPBACK, 0)) as listener:
        folder, ports = Path(name), (free_port(), free_port())
        trusted = str(nginx.make_certificate(folder))
        relay = multiprocessing.get_context("fork").Process(
            target=lambda: asyncio.run(_relay(listener, ports[0]))
        )
        with nginx.serving(folder, ports, {nginx.ODOO: odoo.url}):
            relay.start()
            try:
                url = f"https://{LOOPBACK}:{listener.getsockname()[1]}"
                yield {"ODOO_URL": url, "ODOO_CA_FILE": trusted, "SSL_CERT_FILE": trusted}
            finally:
                relay.terminate()
                relay.join()


LINKS = {
    "On loopback": on_loopback,
    "Through nginx, with TLS and a 40 ms round trip": at_a_distance,
}


async def _relay(listener, port):
    async def connected(reader, writer):
        await asyncio.sleep(ROUND_TRIP)  # TCP's own handshake.
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
        both = _delay(reader, far_writer), _delay(far_reader, writer)
        await asyncio.gather(*both, return_exceptions=True)

    await (await asyncio.start_server(connected, sock=listener)).serve_forever()


async def _delay(reader, writer):
    """Each piece arrives half a round trip after it was sent, whatever is in flight before it."""
    later = asyncio.get_running_loop().call_later
    writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        while data := await reader.read(65536):
            later(ROUND_TRIP / 2, writer.write, data)
    finally:
        later(ROUND_TRIP / 2, writer.close)
