from odoo.addons.agent_gateway.tests.common import GatewayCase

TOOL = "crm_search_opportunity"


class TestExample(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        customer = cls.env["res.partner"].create({"name": "Echidna", "email": "ed@example.com"})
        common = {"type": "opportunity", "partner_id": customer.id}
        cls.sure, cls.unsure = cls.env["crm.lead"].create(
            [{"name": f"Echidna {n}", "probability": n, **common} for n in (90, 10)]
        )

    def test_the_tool_is_masked_and_audited_without_code_of_its_own(self):
        key = self.make_key(tools=[TOOL])
        [found] = self.call(key, TOOL, query="echidna 90")["opportunities"]
        self.assertEqual(found["partner_id"]["name"], "Echidna")
        self.assertEqual(found["email_from"], "e***@example.com")
        [entry] = self.entries(self.agent_of(key), tool=TOOL)
        self.assertEqual((entry.model, entry.record_ids), ("crm.lead", str(self.sure.id)))

    def test_a_model_rule_narrows_the_tool(self):
        rule = {"read": ["name"], "domain": [["probability", "<", 50]]}
        key = self.make_key(tools=[TOOL], models={"crm.lead": rule})
        found = self.call(key, TOOL, query="echidna")["opportunities"]
        self.assertEqual([row["id"] for row in found], self.unsure.ids)

    def test_installing_the_tool_grants_it_to_nobody(self):
        self.refusal("policy_denied", self.make_key(), TOOL)
