"""On a real server: a customer's SMS leaves once, and only after the approval."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from harness.web_session import WebSession


@pytest.fixture
def texts(odoo):
    """What a stand-in for Odoo's SMS service has been asked to send."""
    received = []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            messages = request["params"]["messages"]
            received.extend(message["content"] for message in messages)
            sent = [{"uuid": n["uuid"], "state": "success"} for m in messages for n in m["numbers"]]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"result": sent}).encode())

    with HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        odoo.admin("ir.config_parameter", "set_param", "sms.endpoint", url)
        yield received
        odoo.admin("ir.config_parameter", "set_param", "sms.endpoint", "offline")
        server.shutdown()


def test_a_stages_sms_leaves_once_and_only_after_the_approval(odoo, texts):
    model = odoo.admin.ref("project.model_project_task")
    template = {"name": "News", "model_id": model, "body": "About {{ object.name }}"}
    stage = {"name": "New", "sms_template_id": odoo.admin("sms.template", "create", template)}
    project = odoo.admin("project.project", "create", {"name": "P", "type_ids": [(0, 0, stage)]})
    customer = odoo.admin("res.partner", "create", {"name": "C", "phone": "+1 202 555 0143"})
    values = {"name": "your order", "project_id": project, "partner_id": customer}
    named = {"read": ["name"]}
    rules = {
        "project.task": {"create": list(values)},
        "project.project": named,
        "res.partner": named,
    }
    policy = {"mode": "read-write", "approval": {"required": False}, "models": rules}
    person = odoo.make_user(["agent_gateway.group_approver", "project.group_project_manager"])
    session = WebSession(odoo, person.login, person.password)

    proposal = odoo.gateway(odoo.make_agent(policy)).call(
        "erp_propose_create", model="project.task", values=values, idempotency_key="sms"
    )

    assert (proposal["approval_required"], texts) == (True, [])
    assert "About your order" in session.form("agent.proposal", proposal["proposal_id"])["review"]
    session.approve(proposal["proposal_id"])
    assert texts == ["About your order"]
