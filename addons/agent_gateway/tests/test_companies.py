"""One company's people see nothing of another's agents."""

from odoo.exceptions import AccessError

from .common import ProposalCase

PARTS = ("agent.model.rule", "agent.field.rule", "agent.tool.rule", "agent.key")


class TestCompanies(ProposalCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.south = cls.env["res.company"].create({"name": "South"})
        cls.southern = cls.make_user("agent_gateway.group_admin", companies=cls.south)
        cls.shared = cls.make_agent(companies=["South", cls.company.name], tools=["erp_describe"])

    def as_southern(self, records):
        self.env.invalidate_all()
        return records.with_user(self.southern).with_company(self.south)

    def test_another_companys_agent_is_nowhere_to_be_seen_or_managed(self):
        self.assertEqual(self.as_southern(self.agent).search([]), self.shared)
        for model in PARTS:
            seen = self.as_southern(self.env[model]).search([])
            self.assertLessEqual(seen.agent_id, self.shared, model)
        agent, key = self.as_southern(self.agent), self.as_southern(self.agent.key_ids)
        for action in (
            agent.action_pause,
            agent._issue_key,
            agent.action_export_policy,
            key.action_revoke,
        ):
            with self.assertRaises(AccessError):
                action()
        self.assertIn("tools", self.call(self.key, "erp_describe"))

    def test_nor_are_its_entries_even_once_it_is_deleted(self):
        gone = self.make_agent()
        own, hidden = self.entries(self.shared), self.entries(self.agent) | self.entries(gone)
        gone.unlink()
        seen = self.as_southern(own).search([])
        self.assertEqual((own & seen, hidden & seen), (own, own.browse()))
        self.as_southern(own).check_access("read")
        with self.assertRaises(AccessError):
            self.as_southern(hidden[0]).read(["summary"])

    def test_of_a_shared_agent_they_get_their_own_companys_keys_and_counts(self):
        for company, count in ((self.company, 3), (self.south, 1)):
            key = self.shared._issue_key(company)
            for _ in range(count):
                self.refusal("policy_denied", key, "erp_search_read", model="res.partner")
        shared = self.as_southern(self.shared)
        self.assertEqual((shared.key_ids.company_id, shared.refusals_today), (self.south, 1))
        with self.assertRaises(AccessError):
            shared._issue_key(self.company)
        values = {"agent_id": shared.id, "company_id": self.company.id, "tool": "erp_describe"}
        with self.assertRaises(AccessError):
            shared.env["agent.trial"].create(values).action_try()
        self.assertEqual(self.shared.refusals_today, 4)
