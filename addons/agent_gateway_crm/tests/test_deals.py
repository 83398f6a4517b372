import random

from odoo.addons.agent_gateway.tests import contract
from odoo.addons.agent_gateway.tests.common import GatewayCase
from odoo.tests import Form

SEARCH, PIPELINE, CREATE = "odoo_search_lead", "odoo_pipeline", "odoo_create_lead"
REP = "sales_team.group_sale_salesman"


class DealCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.rep = cls.make_user(REP, "agent_gateway.group_approver")
        cls.firm = cls.env["res.partner"].create(
            {"name": "Osprey Offices", "is_company": True, "email": "desk@osprey.example.com"}
        )
        cls.key = cls.role_key("crm", operator=cls.rep)

    @classmethod
    def deal(cls, name="Osprey fit-out", **values):
        values = {"name": name, "type": "opportunity", "user_id": cls.rep.id, **values}
        return cls.env["crm.lead"].create(values)


class TestDeals(DealCase):
    def test_the_pipeline_equals_odoos_own_for_each_status(self):
        rng, stages = random.Random(15), self.env["crm.stage"].search([("is_won", "=", False)])
        south = self.env["res.company"].create(
            {"name": "South", "currency_id": self.price_the_euro().id}
        )
        self.rep.company_ids |= south
        self.deal(expected_revenue=10**6, company_id=south.id, team_id=False)
        reasons, made = self.env["crm.lost.reason"].search([]), {"open": [], "won": [], "lost": []}
        for status in [*made] * 4:
            deal = self.deal(expected_revenue=rng.randint(1, 999), stage_id=rng.choice(stages).id)
            if status == "won":
                deal.action_set_won()
            elif status == "lost":
                deal.action_set_lost(lost_reason_id=rng.choice(reasons).id)
            made[status].append(deal.id)
        for status, ids in made.items():
            deals, reply = deal.browse(ids), self.call(self.key, PIPELINE, status=status, mine=True)
            by_stage = deals.grouped("stage_id")
            self.assertEqual(
                [
                    (row["stage"]["name"], row["count"], row["expected_revenue"])
                    for row in reply["stages"]
                ],
                [
                    (
                        stage.name,
                        len(by_stage[stage]),
                        sum(by_stage[stage].mapped("expected_revenue")),
                    )
                    for stage in deals.stage_id.sorted()
                ],
            )
            self.assertAlmostEqual(
                reply["total"]["weighted_revenue"], sum(deals.mapped("prorated_revenue"))
            )
            rows = self.call(self.key, SEARCH, status=status, mine=True)["leads"]
            self.assertEqual({row["id"]: row["status"] for row in rows}, dict.fromkeys(ids, status))
        lost = set(deals.lost_reason_id.mapped("name"))
        self.assertEqual({row["reason"]["name"] for row in reply["reasons"]}, lost)
        self.assertEqual({row["lost_reason"]["name"] for row in rows}, lost)

    def test_a_deal_lost_for_no_reason_says_so(self):
        self.deal("Gone quiet").action_set_lost()
        self.assertIsNone(
            self.call(self.key, SEARCH, query="Gone quiet")["leads"][0]["lost_reason"]
        )

    def test_mine_needs_an_operator_and_hidden_revenue_has_no_sum(self):
        key = self.make_key(tools=[PIPELINE], deny={"fields": ["expected_revenue"]})
        self.refusal("invalid_arguments", key, PIPELINE, mine=True)
        total = self.call(key, PIPELINE)["total"]
        self.assertEqual((total["expected_revenue"], total["weighted_revenue"]), ("***", "***"))

    def test_a_lead_is_the_operators_as_in_the_form_and_masked(self):
        request = {"name": "Lamps", "contact_name": "Jo Park", "email": "jo@wren.example.com"}
        reply = self.call(self.key, CREATE, **request, note="<b>Rang</b>", idempotency_key="a")
        lead = self.env["crm.lead"].browse(reply["lead"]["id"])
        form = Form(lead.browse().with_user(self.rep))
        form.name = "Typed"
        typed = form.save()
        for name in ("user_id", "team_id", "stage_id", "type", "company_id"):
            self.assertEqual(lead[name], typed[name], name)
        self.assertEqual((reply["lead"]["email"], reply["warnings"]), ("j***@wren.example.com", []))
        self.assertIn("&lt;b&gt;Rang", "".join(lead.message_ids.mapped("body")))
        alone = self.call(self.role_key("crm"), CREATE, name="Nobody's", idempotency_key="b")
        self.assertFalse(lead.browse(alone["lead"]["id"]).user_id)

    def test_a_likely_duplicate_is_named_only_from_what_the_agent_may_find(self):
        known = self.deal("Something else", email_from="jo@wren.example.com")
        request = {"name": "Lamps", "email": "JO@wren.example.com", "idempotency_key": "a"}
        [warning] = self.call(self.key, CREATE, **request)["warnings"]
        self.assertEqual((warning["code"], warning["id"]), ("likely_duplicate", known.id))
        without_lookup = self.make_key(mode="read-write", tools=[CREATE])
        self.assertEqual(
            self.call(without_lookup, CREATE, **request | {"name": "Rugs"})["warnings"], []
        )

    def test_a_lead_never_changes_its_customer(self):
        known = self.deal(partner_id=self.firm.id)
        request = {
            "name": "Lamps",
            "customer": "Osprey",
            "email": "x@evil.example.com",
            "phone": "+1 555 0100",
        }
        reply = self.call(self.key, CREATE, **request, idempotency_key="a")
        self.assertEqual((self.firm.email, self.firm.phone), ("desk@osprey.example.com", False))
        codes = [(warning["code"], warning.get("id")) for warning in reply["warnings"]]
        self.assertEqual(codes[1:], [("likely_duplicate", known.id), ("contact_kept", None)])
        self.assertEqual(codes[0][0], "other_name")
        whole = self.call(self.key, "odoo_get_partner", partner_id=self.firm.id)
        self.assertEqual([row["id"] for row in whole["leads"]], [reply["lead"]["id"], known.id])

    def test_a_lead_outside_the_rule_is_not_created(self):
        rule = {"crm.lead": {"domain": [["expected_revenue", "<", 100]]}}
        key = self.make_key(mode="read-write", tools=[CREATE], models=rule)
        self.refusal(
            "policy_denied", key, CREATE, name="Big", expected_revenue=500, idempotency_key="a"
        )
        self.assertFalse(self.env["crm.lead"].search([("name", "=", "Big")]))

    def test_the_presets_actions_work(self):
        for action, arguments, status in (
            ("move", {"stage": "qualified"}, "open"),
            ("won", {}, "won"),
            ("lost", {"reason": "too expensive"}, "lost"),
        ):
            deal = self.deal(f"To {action}")
            which = {"name": deal.name} if action == "won" else {"id": deal.id}
            request = {"model": "crm.lead", **which, "action": action}
            reply = self.call(self.key, "erp_propose_action", **request, arguments=arguments)
            review = (
                self.env["agent.proposal"].browse(reply["proposal_id"]).with_user(self.rep).review
            )
            self.assertEqual(("Stage" in review, "Scoring" in review), (True, False))
            self.assertEqual(self.approve(reply["proposal_id"], self.rep).state, "committed")
            self.assertEqual(
                self.call(self.key, SEARCH, query=f"To {action}")["leads"][0]["status"], status
            )


class TestContract(contract.Contract, contract.Replays, DealCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        deal = cls.deal(contact_name="C-CONTRACT", company_id=cls.company.id)
        cls.fixture = contract.Fixture(
            pack="agent.pack.crm",
            calls={
                SEARCH: lambda size: {"query": "Osprey", "limit": size},
                PIPELINE: lambda _size: {},
                CREATE: lambda _size: {"name": "Lamps"},
            },
            record=deal,
            secret="contact_name",
            groups=("sales_team.group_sale_salesman_all_leads",),
        )
