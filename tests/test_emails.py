"""Against a real SMTP server: an approved email arrives once, also after a crash or a retry."""

import email
import email.policy
import threading

import pytest
from aiosmtpd.controller import Controller

from devtools.system import LOOPBACK, free_port, on_path, require
from harness.web_session import WebSession

pytestmark = pytest.mark.slow

POLICY = {
    "mode": "read-write",
    "approval": {"by": "operator_first"},
    "tools": ["odoo_propose_message", "odoo_get_sale_order", "erp_commit"],
    "models": {"sale.order": {"read": ["name"], "chatter": ["message"]}},
}


class Inbox:
    """Keeps what arrives. ``on_arrival`` runs before the sender is told so."""

    def __init__(self):
        self.mails, self.on_arrival = [], lambda: None

    async def handle_DATA(self, _server, _session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if mail["Subject"].startswith("Offer"):
            self.mails.append((envelope.rcpt_tos, mail))
            self.on_arrival()
        return "250 OK"


@pytest.fixture
def inbox():
    server = Controller(received := Inbox(), hostname=LOOPBACK, port=free_port())
    server.start()
    received.port = server.port
    yield received
    server.stop()


def run_the_queue(odoo):
    odoo.shell('env["mail.mail"].process_email_queue()\nenv.cr.commit()')


def test_each_email_arrives_once_whatever_happens_to_the_server(lab, inbox):
    require(lambda: on_path("wkhtmltopdf"), "wkhtmltopdf")
    odoo = lab.serve()
    relay = {"smtp_host": LOOPBACK, "smtp_port": inbox.port}
    odoo.admin("ir.mail_server", "write", odoo.admin("ir.mail_server", "search", []), relay)
    odoo.admin("ir.config_parameter", "set_param", "report.url", odoo.url)
    seller = odoo.make_user(["sales_team.group_sale_salesman_all_leads"])
    agent = odoo.gateway(odoo.make_agent(POLICY, seller))
    customer = odoo.admin("res.partner", "create", {"name": "Kim", "email": "kim@example.com"})
    order = odoo.admin("sale.order", "create", {"partner_id": customer})

    def propose(*subjects, **more):
        about = {"model": "sale.order", "id": order, "text": "<b>As agreed</b>", **more}
        messages = [{**about, "subject": subject} for subject in subjects]
        reply = agent.call("odoo_propose_message", messages=messages, idempotency_key=subjects[0])
        return reply["proposal_id"]

    first = propose("Offer", pdf=True)
    run_the_queue(odoo)
    assert inbox.mails == []
    WebSession(odoo, seller.login, seller.password).approve(first)
    assert propose("Offer", pdf=True) == first
    agent.call("erp_commit", proposal_id=first)
    [(to, mail)] = inbox.mails
    assert (to, mail["From"].addresses[0].display_name) == (["kim@example.com"], seller.login)
    assert "&lt;b&gt;As agreed" in mail.get_body(("html",)).get_content()
    assert [one.get_content()[:4] for one in mail.iter_attachments()] == [b"%PDF"]

    # The server dies when the first of two has been handed over, and before it can note that.
    second, has_died = propose("Offer A", "Offer B"), threading.Event()
    inbox.on_arrival = lambda: has_died.is_set() or (odoo.server.kill(), has_died.set())
    with pytest.raises(Exception, match=r"(?i)closed|disconnected|reset"):
        WebSession(odoo, seller.login, seller.password).approve(second)
    assert has_died.wait(60)
    odoo.server.start()
    run_the_queue(odoo)
    run_the_queue(odoo)
    agent.call("erp_commit", proposal_id=second)
    assert [mail["Subject"] for _, mail in inbox.mails] == ["Offer", "Offer A", "Offer B"]
    [failed] = odoo.admin("mail.mail", "search_read", [("subject", "=", "Offer A")])
    assert (failed["state"], "may have arrived" in failed["failure_reason"]) == ("exception", True)
