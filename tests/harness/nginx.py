"""A real nginx with TLS on loopback, configured as the manual says."""

import re
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from devtools.places import ROOT
from devtools.system import LOOPBACK, nginx, run

ODOO, BRIDGE = "http://127.0.0.1:8069", "http://127.0.0.1:8765"
"""As the manual prints them."""


def make_certificate(folder: Path) -> Path:
    certificate = folder / "example.com.pem"
    run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"),
            *("-addext", f"subjectAltName=IP:{LOOPBACK}", "-out", certificate),
            *("-keyout", folder / "example.com.key"),
        ]
    )
    return certificate


@contextmanager
def serving(folder: Path, ports: Sequence[int], upstreams: Mapping[str, str]) -> Iterator[None]:
    """`ports` are for Odoo and for the bridge. `folder` has the certificate."""
    [text] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/sign-in.md").read_text(), re.S)
    for port in ports:
        text = text.replace("listen 443", f"listen {LOOPBACK}:{port}", 1)
    for printed, real in {"/etc/ssl": str(folder), **upstreams}.items():
        text = text.replace(printed, real)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    alone = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {scratch} {text} }}")
    with subprocess.Popen([nginx(), "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():  # It is written once the ports are open.
                assert process.poll() is None
                time.sleep(0.05)
            yield
        finally:
            process.terminate()
