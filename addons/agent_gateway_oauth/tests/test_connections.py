"""A connection's life, through the authorization server and the gateway, without HTTP."""

import base64
import hashlib
import json
from datetime import timedelta
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

from odoo import Command
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway.kernel.audit import outbox
from odoo.addons.agent_gateway.tests.common import ProposalCase
from werkzeug.datastructures import MultiDict

from .. import registration, settings
from ..server import Server, metadata, oauth2, parameters

REDIRECT, BRIDGE, VERIFIER = "http://localhost:8787/callback", "http://127.0.0.1:8765/mcp", "v" * 43


class ConnectionCase(ProposalCase):
    def setUp(self):
        super().setUp()
        self.group = self.env["res.groups"].create({"name": "Signs in"})
        self.agent.sign_in_group_ids = self.group
        self.person = self.member()
        self.client = self.register(REDIRECT)["client_id"]

    def member(self):
        person = self.make_user("base.group_user", "base.group_partner_manager")
        person[compat.USER_GROUPS] = [Command.link(self.group.id)]
        return person

    def register(self, *redirects):
        body = {"client_name": "Desk", "redirect_uris": redirects}
        body["token_endpoint_auth_method"] = "none"
        return registration.register(self.env, json.dumps(body).encode(), "127.0.0.1")

    def code(self, person=None):
        digest = hashlib.sha256(VERIFIER.encode()).digest()
        asked = {"response_type": "code", "client_id": self.client, "redirect_uri": REDIRECT}
        asked["code_challenge"] = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        env = self.env(user=person or self.person)
        server = Server(env, {**asked, "code_challenge_method": "S256"})
        server.check()
        [agent] = env["agent.agent"]._offers().keys() & {self.agent}
        url = server.allow(agent.with_env(env).sudo(), self.company)
        return parse_qs(urlsplit(url).query)["code"][0]

    def token(self, **form):
        return Server(self.env, {"client_id": self.client, **form}).token()[0]

    def exchange(self, code):
        own = {"code": code, "redirect_uri": REDIRECT, "code_verifier": VERIFIER}
        return self.token(grant_type="authorization_code", **own)

    def connect(self, person=None):
        return self.exchange(self.code(person))

    def refresh(self, tokens):
        return self.token(grant_type="refresh_token", refresh_token=tokens["refresh_token"])

    def use(self, tokens, tool="erp_describe", **arguments):
        own = {"key": tokens["access_token"], "resource": BRIDGE}
        return self.send("call_tool", **own, tool=tool, arguments=arguments).get("result")

    def connection(self):
        self.env.invalidate_all()
        own = self.env["agent.key"].with_user(self.person)
        return own.search([("client", "!=", False)], limit=1)

    def wait(self, **time):
        for token in self.env["agent.oauth.token"]._gateway_sudo().search([]).filtered("used_at"):
            token.used_at -= timedelta(**time)


class TestEnding(ConnectionCase):
    def test_it_ends_with_the_password_the_devices_or_the_archiving_and_no_other_does(self):
        person, bystander = self.person, self.connect(self.member())
        issued = self.agent._issue_key(operator=person)
        ways = {
            "set": lambda: person.write({"password": "another long one"}),
            "changed": lambda: person.with_user(person).sudo()._change_password("a third long one"),
            "devices": lambda: person.with_user(person)._action_revoke_all_devices(),
            "archived": lambda: (person.action_archive(), person.action_unarchive()),
        }
        for way, end in ways.items():
            with self.subTest(way):
                tokens, code = self.connect(), self.code()
                person.write({"active": True, "signature": way})
                self.assertTrue(self.use(tokens))
                end()
                self.assertIsNone(self.use(tokens))
                self.assertEqual(self.refresh(tokens)["error"], "invalid_grant")
                self.assertEqual(self.exchange(code)["error"], "invalid_grant")
                self.assertEqual(self.connection().state, "revoked")
        self.assertTrue(self.use(bystander))
        self.assertTrue(self.call(issued, "erp_describe"))

    def test_a_colleague_cannot_end_it_by_logging_its_person_out(self):
        tokens = self.connect()
        self.person.with_user(self.make_user("base.group_user"))._action_revoke_all_devices()
        self.assertTrue(self.use(tokens))


class TestRefreshing(ConnectionCase):
    def test_a_lost_reply_can_be_asked_for_again_until_its_token_is_used(self):
        first = self.connect()
        self.refresh(first)
        for time in ({"seconds": 35}, {"days": 3}):
            self.wait(**time)
            again = self.refresh(first)
            self.assertTrue(self.use(again))
        self.assertTrue(self.use(self.refresh(again)))

    def test_a_stale_copy_alone_is_refused_for_an_hour_and_then_ends_the_connection(self):
        first = self.connect()
        made = self.use(first, "erp_propose_write", **self.write_request())
        proposal = self.env["agent.proposal"].browse(made["proposal_id"])
        second, twin = self.refresh(first), self.refresh(first)
        newest = self.refresh(second)
        self.wait(seconds=35)
        for stale in (first, first, twin):
            self.assertEqual(self.refresh(stale)["error"], "invalid_grant")
        self.assertTrue(self.use(newest))
        self.assertEqual(proposal.state, "pending")
        said = self.entries(self.agent, event="key").mapped("summary")
        self.assertEqual(sum("came back" in summary for summary in said), 2)
        self.wait(hours=1)
        self.assertEqual(self.refresh(first)["error"], "invalid_grant")
        self.assertIsNone(self.use(newest))
        self.assertEqual(proposal.state, "withdrawn")


class TestWhatItShows(ConnectionCase):
    def test_its_state_follows_the_group_and_the_agent(self):
        self.connect()
        self.assertEqual(self.connection().state, "active")
        self.agent.paused = True
        self.assertEqual(self.connection().state, "unusable")
        self.agent.paused = False
        self.person[compat.USER_GROUPS] = [Command.unlink(self.group.id)]
        self.assertEqual(self.connection().state, "unusable")
        self.assertIn("no longer sign in", self.connection().problem)

    def test_it_keeps_the_text_that_was_allowed(self):
        self.connect()
        allowed = self.connection().consent
        self.assertIn("Job Position", allowed)
        self.agent.model_rule_ids.unlink()
        self.assertNotIn("Job Position", self.agent.page)
        self.assertEqual(self.connection().consent, allowed)

    def test_reads_and_approved_writes_are_the_persons_own(self):
        tokens, shared = self.connect(), (self.agent.rows_left, self.agent.writes_left)
        self.assertFalse(self.connection().last_used)
        self.use(tokens, "erp_search_read", model="res.partner", fields=["name"], limit=2)
        self.assertTrue(self.connection().last_used)
        self.assertEqual(self.connection().rows_left, shared[0] - 2)
        made = self.use(tokens, "erp_propose_write", **self.write_request())
        self.assertEqual(self.approve(made["proposal_id"], self.approver).state, "committed")
        self.assertEqual(self.connection().writes_left, shared[1] - 1)
        self.assertEqual((self.agent.rows_left, self.agent.writes_left), shared)
        about = self.entries(self.agent, proposal=made["proposal_id"])
        self.assertIn("approve", about.mapped("tool"))
        self.assertEqual(set(about.mapped("client")), {"Desk"})


class TestClients(ConnectionCase):
    def test_the_usable_redirects_are_kept_and_a_refusal_names_the_host(self):
        regional = "https://europe-002.consent.azure-apim.net/redirect/odoo"
        made = self.register("cursor://a/callback", REDIRECT, "https://other.test/", regional)
        self.assertEqual(made["redirect_uris"], [REDIRECT, regional])
        for host in ("other.test", "xconsent.azure-apim.net", "a.consent.azure-apim.net.test"):
            with self.assertRaisesRegex(registration.Rejected, f"add {host} to Allowed Hosts"):
                self.register("cursor://a/callback", f"https://{host}/back")

    def test_a_resource_may_be_repeated_but_not_be_two(self):
        twice = MultiDict([("resource", BRIDGE), ("resource", f"{BRIDGE}/")])
        self.assertEqual(parameters(twice), {"resource": BRIDGE})
        twice.add("resource", "http://127.0.0.1:1/mcp")
        with self.assertRaises(oauth2.InvalidRequestFatalError):
            parameters(twice)

    def test_a_new_client_and_a_new_secret_are_recorded_without_the_secret(self):
        client = self.env["agent.oauth.client"].create({"name": "Own", "redirect_uris": REDIRECT})
        secret = client.action_new_secret()["params"]["message"]
        self.cr.flush()
        outbox.deliver(self.env)
        own = [("client", "in", ["Desk", "Own"])]
        said = self.env["agent.audit"].search(own, order="sequence").mapped("summary")
        self.assertRegex("|".join(said), r"^[^|]*registered[^|]*\|[^|]*registered[^|]*\|.*secret")
        self.assertNotIn(secret, str(said))

    def test_a_stored_document_serves_unless_it_was_withdrawn_and_fetching_can_be_off(self):
        url, parameter = "https://chatgpt.com/oauth/client.json", self.env["ir.config_parameter"]
        body = json.dumps({"client_id": url, "redirect_uris": [REDIRECT]}).encode()
        parameter.set_param("web.base.url", "https://odoo.test")
        self.addCleanup(registration._try_once.cache_clear)
        with (
            patch.object(registration, "_get", return_value=None) as network,
            patch.object(registration, "KEPT", timedelta(days=-1)),
        ):
            with self.assertRaisesRegex(registration.Rejected, "Fetch No Client Documents"):
                registration.from_document(self.env, url)
            network.return_value = body
            client = registration.from_document(self.env, url)
            network.return_value = None
            self.assertEqual(registration.from_document(self.env, url), client)
            tried = [tuple(one.values()) for one in registration.try_documents(self.env)]
            expected = [(url, False, True), (registration.CLAUDE_DOCUMENT, False, False)]
            self.assertEqual(tried, expected)
            network.return_value = b""
            with self.assertRaises(registration.Rejected):
                registration.from_document(self.env, url)

            parameter.set_param(settings.NO_DOCUMENTS, "True")
            network.reset_mock()
            self.assertFalse(metadata(self.env)["client_id_metadata_document_supported"])
            self.assertEqual(registration.from_document(self.env, url), client)
            self.assertEqual(registration.try_documents(self.env), [])
            network.assert_not_called()
