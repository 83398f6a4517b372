"""The download of a signed export. The audit's button has signed the checkpoint that ends it."""

import io
import tempfile
from typing import Any

from odoo import http
from werkzeug.exceptions import NotFound
from werkzeug.wsgi import FileWrapper

from ..kernel.audit import archive
from ..models.agent_audit import EXPORT_ROUTE


class Export(http.Controller):
    @http.route(EXPORT_ROUTE, type="http", auth="user", methods=["GET"])
    def download(self, end: str = "") -> Any:
        request: Any = http.request
        if "agent.audit" not in request.env or not (end.isdecimal() and len(end) < 10):
            raise NotFound
        audit = request.env["agent.audit"]
        audit._check_sees_all()
        text = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8", newline="\n")  # noqa: SIM115 (the response closes it)
        archive.export(audit._notary(), text, int(end))
        file = text.detach()
        headers = [
            ("Content-Type", "application/jsonl"),
            ("Content-Length", str(file.tell())),
            ("Content-Disposition", http.content_disposition(f"audit-{int(end)}.jsonl")),
        ]
        file.seek(0)
        return http.Response(FileWrapper(file), headers=headers, direct_passthrough=True)
