"""Recent refusals in words, each with a button that allows just that."""

from odoo.addons.agent_gateway.kernel.policy import policy_format
from odoo.exceptions import AccessError, UserError

from .common import GatewayCase

PARTNER = "res.partner"
RULE = {"read": ["name"], "write": ["function"], "chatter": ["read"]}
TOOLS = ["erp_search_read", "erp_propose_write", "odoo_read_messages"]


class TestRefusals(GatewayCase):
    def setUp(self):
        super().setUp()
        self.partner = self.env[PARTNER].create({"name": "Rhea Marsh"})
        rules = {PARTNER: RULE, "res.partner.industry": {"read": ["name"], "search": False}}
        self.key = self.make_key(exact=True, mode="read-write", tools=TOOLS, models=rules)
        self.agent = self.agent_of(self.key)

    def lines(self, user=None):
        button = self.env.ref("agent_gateway.action_refusals").with_context(active_id=self.agent.id)
        button = button.with_user(user or self.env.ref("base.user_admin"))
        return button.env["agent.refusal"].search(button.run()["domain"])

    def test_each_button_allows_what_was_asked_and_changes_nothing_else(self):
        edit = {"model": PARTNER, "ids": self.partner.ids, "values": {"street": "2 Quay"}}
        cases = [
            ("read “City” of Contact", "erp_search_read", {"model": PARTNER, "fields": ["city"]}),
            ("change “Street” of Contact", "erp_propose_write", edit),
            ("which had no rule", "erp_search_read", {"model": "res.country"}),
            ("filter and total Industry", "erp_search_read", {"model": "res.partner.industry"}),
            ("archived", "erp_search_read", {"model": PARTNER, "domain": [["active", "=", False]]}),
            ("Find colleagues", "odoo_search_user", {}),
        ]
        for words, tool, arguments in cases:
            with self.subTest(words):
                for _ in range(2):
                    self.refusal("policy_denied", self.key, tool, **arguments)
                before, [line] = self.agent._policy_document(), self.lines().filtered("wanted")
                self.assertIn(words, line.words)
                self.assertEqual(line.times, 2)
                line.action_allow()
                self.call(self.key, tool, **arguments)
                changes = list(policy_format.differences(before, self.agent._policy_document()))
                self.assertEqual(len(changes), 1, changes)

    def test_a_tool_brings_its_rules_and_an_email_comes_masked(self):
        self.refusal("policy_denied", self.key, "erp_search_read", model=PARTNER, fields=["email"])
        self.lines().action_allow()
        self.assertEqual(self.agent._compile().grants[PARTNER].masks, {"email": "email"})
        self.refusal("policy_denied", self.key, "odoo_get_partner", name="Rhea Marsh")
        self.lines().action_allow()
        self.assertIn(
            "street", self.call(self.key, "odoo_get_partner", name="Rhea Marsh")["partner"]
        )

    def test_there_is_no_button_where_no_grant_would_help(self):
        self.agent.denied_fields = "ref"
        for code, arguments in (
            ("policy_denied", {"model": "res.users"}),
            ("policy_denied", {"model": PARTNER, "fields": ["ref"]}),
            ("policy_denied", {"model": PARTNER, "fields": ["image_1920"]}),
            ("policy_denied", {"model": PARTNER, "fields": ["no such <b>"]}),
            ("invalid_arguments", {}),
        ):
            self.refusal(code, self.key, "erp_search_read", **arguments)
        lines, revision = self.lines(), self.agent.revision
        self.assertEqual(lines.mapped("wanted"), [False] * 5)
        lines[0].wanted = "read res.partner ref"
        with self.assertRaises(UserError):
            lines[0].action_allow()
        self.assertEqual(self.agent.revision, revision)

    def test_a_gateway_administrator_reads_them_and_cannot_allow_one(self):
        self.refusal("policy_denied", self.key, "erp_search_read", model=PARTNER, fields=["city"])
        [line], revision = (
            self.lines(self.make_user("agent_gateway.group_admin")),
            self.agent.revision,
        )
        self.assertIn("City", line.words)
        with self.assertRaises(AccessError):
            line.action_allow()
        self.assertEqual(self.agent.revision, revision)
