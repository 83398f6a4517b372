"""The gates of a call, and the tool registry."""

import logging
from unittest.mock import patch

from odoo.addons.agent_gateway.kernel.core import schema
from odoo.addons.agent_gateway.kernel.declarations.tool import Level, tool
from odoo.exceptions import UserError

from .common import GatewayCase

PARTNERS = {"res.partner": {"read": ["name"], "write": ["function"]}}
PIPELINE_LOG = "odoo.addons.agent_gateway.kernel.door.calls"


class TestCalls(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.key = cls.make_key(tools=["odoo_search_partner", "erp_search_read"], models=PARTNERS)
        cls.agent = cls.agent_of(cls.key)

    def test_a_new_agent_is_read_only_and_can_only_describe_itself(self):
        key = self.env["agent.agent"].create({"name": "bare"})._issue_key()
        self.assertEqual(list(self.tools(key)), ["erp_describe"])
        described = self.call(key, "erp_describe")
        self.assertEqual((described["mode"], described["models"]), ("read-only", {}))
        self.refusal("policy_denied", key, "erp_search_read", model="res.partner")

    def test_without_a_tool_list_the_models_decide(self):
        reader = {"erp_describe", "erp_search_read", "erp_aggregate"}
        writer = {"erp_propose_write", "erp_commit", "erp_proposal_status", "erp_withdraw_proposal"}
        self.assertEqual(set(self.tools(self.make_key(models=PARTNERS))), reader)
        key = self.make_key(mode="read-write", models=PARTNERS)
        self.assertEqual(set(self.tools(key)), reader | writer)

    def test_read_only_wins_over_a_granted_write_tool(self):
        rule = {"res.partner": {**PARTNERS["res.partner"], "mode": "read-only"}}
        for policy in ({"models": PARTNERS}, {"mode": "read-write", "models": rule}):
            key = self.make_key(tools=["erp_propose_write"], **policy)
            self.assertEqual(self.tools(key), {})
            request = {"model": "res.partner", "ids": [1], "values": {"function": "x"}}
            self.refusal("policy_denied", key, "erp_propose_write", **request)
        self.assertFalse(self.env["agent.proposal"].search([]))

    def test_a_denied_model_takes_its_tool_away(self):
        key = self.make_key(tools=["odoo_search_partner"], deny={"models": ["res.part*"]})
        self.assertEqual(self.tools(key), {})
        self.refusal("policy_denied", key, "odoo_search_partner")

    def test_listed_tools_have_all_four_annotations_and_an_output_schema(self):
        listed = self.tools(self.make_key(mode="read-write", models=PARTNERS))
        for name, published in listed.items():
            self.assertEqual(len(published["annotations"]), 4, name)
            self.assertEqual(published["outputSchema"]["type"], "object")
        self.assertTrue(listed["erp_search_read"]["annotations"]["readOnlyHint"])
        self.assertFalse(listed["erp_commit"]["annotations"]["readOnlyHint"])

    def test_an_unknown_tool_is_answered_from_the_granted_ones_only(self):
        body = self.refusal("unknown_tool", self.key, "odoo_search_partners")
        self.assertIn("'odoo_search_partner'", body["message"])
        self.assertNotIn(
            "erp_commit'", self.refusal("unknown_tool", self.key, "erp_comit")["message"]
        )

    def test_a_refusal_is_recorded_under_the_call_id_that_it_gives(self):
        body = self.refusal("invalid_arguments", self.key, "odoo_search_partner", qurey="x")
        self.assertIn("Did you mean 'query'?", body["message"])
        self.assertIs(body["retryable"], False)
        entry = self.entries(self.agent, call_id=body["call_id"])
        self.assertRecordValues(entry, [{"status": "refused", "error": "invalid_arguments"}])

    def test_bad_input_gets_a_clear_error(self):
        for arguments, words in (
            ({"limit": "many"}, "limit must be an integer"),
            ({"limit": float("nan")}, "finite"),
            ({"limit": 1.5}, "must be an integer"),
            ({"limit": True}, "must be an integer"),
            ({"limit": -1}, "at least 1"),
            ({"query": 5}, "must be text"),
            ({"query": "a\x00b"}, "NUL"),
            ({"query": "\ud800"}, "surrogate"),
            ({"context": {"active_test": False}}, "not an argument"),
        ):
            body = self.refusal("invalid_arguments", self.key, "odoo_search_partner", **arguments)
            self.assertIn(words, body["message"])

    def test_hostile_labels_cannot_break_the_audit(self):
        request = {"key": self.key, "tool": "x\x00\ud800\u202e" * 99, "session": f"={self.key}"}
        body = self.send("call_tool", **request)["refusal"]
        entry = self.entries(self.agent, call_id=body["call_id"])
        self.assertTrue(entry.tool.startswith("x[U+0000][U+D800][U+202E]"))
        self.assertNotIn(self.key, entry.session_id)

    def test_fillers_and_numbers_as_text_mean_what_they_say(self):
        plain = self.call(self.key, "odoo_search_partner", limit=2)
        self.assertEqual(self.call(self.key, "odoo_search_partner", limit="2", query=""), plain)
        self.assertEqual(self.call(self.key, "odoo_search_partner", limit=2.0, offset=None), plain)

    def test_a_crash_goes_to_the_log_and_not_to_the_agent(self):
        crash = patch.object(type(self.env["res.partner"]), "_search", side_effect=KeyError("k3y"))
        with crash, self.assertLogs(PIPELINE_LOG, logging.ERROR) as log:
            body = self.refusal("internal_error", self.key, "odoo_search_partner")
        self.assertNotIn("k3y", str(body))
        self.assertIn(body["call_id"], log.output[0])
        self.assertEqual(self.entries(self.agent, call_id=body["call_id"]).status, "error")

    def test_a_business_rule_reaches_the_agent_in_its_own_words(self):
        def refuse(*_, **__):
            raise UserError("Max 500 per order")

        with patch.object(type(self.env["res.partner"]), "_search", refuse):
            body = self.refusal("business_rule", self.key, "odoo_search_partner")
        self.assertEqual((body["message"], body["retryable"]), ("Max 500 per order", False))

    def test_a_tool_of_level_2_cannot_be_declared(self):
        with self.assertRaisesRegex(ValueError, "only levels 0"):
            tool("odoo_confirm", level=2, arguments=schema.arguments(), result=schema.result())

    def test_a_tool_must_be_a_private_method(self):
        declare = tool("x", level=Level.READ, arguments=schema.arguments(), result=schema.result())
        with self.assertRaisesRegex(ValueError, "make it private"):
            declare(self.call.__func__)
