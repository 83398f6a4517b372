"""The bridge as a command and as an HTTP server, and a proxy to put on either side of it."""

import os
import re
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from devtools.environments import bridge_executable
from devtools.system import LOOPBACK
from harness.site import Site

TIMEOUT_SECONDS = 120


def settings(site: Site, key: str, **changes: str) -> dict[str, str]:
    """The whole environment of a bridge process."""
    ours = {"ODOO_URL": site.url, "ODOO_DB": site.db, "ODOO_API_KEY": key}
    return {"PATH": os.environ["PATH"], **ours, **changes}


def run_bridge(
    env: Mapping[str, str], *words: str, stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    command = [str(bridge_executable()), *words]
    return subprocess.run(
        command, env=env, input=stdin, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )


@dataclass
class HttpBridge:
    url: str
    log: list[str]  # Complete once the bridge has ended.
    pid: int


@contextmanager
def http_bridge(env: Mapping[str, str], *words: str) -> Iterator[HttpBridge]:
    """Serve HTTP on a free port of the default host."""
    command = [str(bridge_executable()), "--http", "0", *words]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        log: list[str] = []
        rest = threading.Thread(target=log.extend, args=(process.stderr,))
        try:
            for line in process.stderr:
                log.append(line)
                if address := re.search(r"running on (\S+)", line):
                    rest.start()
                    yield HttpBridge(f"{address[1]}/mcp", log, process.pid)
                    return
            raise RuntimeError(f"The bridge did not start:\n{''.join(log)}")
        finally:
            process.terminate()
            if rest.is_alive():
                rest.join()


@dataclass
class Proxy:
    """Set `rewrite` to change or hold a request's body, and `drop` to lose the replies."""

    url: str = ""
    bodies: list[bytes] = field(default_factory=list)
    rewrite: Callable[[bytes], bytes] = bytes
    drop: bool = False


@contextmanager
def proxy(target: str, added_headers: Mapping[str, str] = {}) -> Iterator[Proxy]:
    """Forward to the host and port of `target`, leaving the path and the Host header alone."""
    state = Proxy()

    class Handler(BaseHTTPRequestHandler):
        def forward(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            state.bodies.append(body)
            body = state.rewrite(body)
            del self.headers["Content-Length"]
            with closing(HTTPConnection(urlsplit(target).netloc)) as upstream:
                upstream.request(self.command, self.path, body, {**self.headers, **added_headers})
                response = upstream.getresponse()
                content = response.read()
            if not state.drop:
                self.send_response_only(response.status)
                for name, value in response.getheaders():
                    if name.lower() != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_DELETE = forward

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server((LOOPBACK, 0), Handler) as server:
        state.url = f"http://{LOOPBACK}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield state
        finally:
            server.shutdown()
