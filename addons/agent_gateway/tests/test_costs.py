"""Each tool's queries, the pipeline's own included, so that a regression shows without timing."""

import itertools

from odoo.addons.agent_gateway.kernel.compat import ODOO_19

from .common import ProposalCase

# On Odoo 18 and 19, with the apps of the test database and warm registry caches.
BUDGETS = {
    "erp_describe": (6, 6),
    "erp_search_read": (8, 8),
    "erp_aggregate": (7, 7),
    "odoo_search_partner": (7, 7),
    "erp_propose_write": (42, 42),
    "erp_propose_create": (46, 48),
    "erp_proposal_status": (8, 8),
    "erp_commit": (69, 69),
    "erp_withdraw_proposal": (18, 18),
}
PARTNERS = {"model": "res.partner"}


class TestCosts(ProposalCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.key = cls.make_writer(tools=list(BUDGETS), approval={"required": False})
        cls.titles = (f"Title {n}" for n in itertools.count())

    def assert_within_budget(self, tool, make_arguments):
        self.call(self.key, tool, **make_arguments())
        arguments = make_arguments()
        self.cr.flush()
        before = self.cr.sql_log_count
        self.call(self.key, tool, **arguments)
        self.assertLessEqual(self.cr.sql_log_count - before, BUDGETS[tool][ODOO_19], tool)

    def proposal(self):
        return {"proposal_id": self.propose(function=next(self.titles)).id}

    def test_reading(self):
        for tool, arguments in {
            "erp_describe": {},
            "erp_search_read": {**PARTNERS, "fields": ["name", "phone", "country_id"]},
            "erp_aggregate": {**PARTNERS, "group_by": ["country_id"]},
            "odoo_search_partner": {"query": "a"},
        }.items():
            with self.subTest(tool):
                self.assert_within_budget(tool, arguments.copy)

    def test_a_longer_page_costs_no_more(self):
        for tool, arguments in {
            "odoo_search_partner": {},
            "erp_aggregate": {**PARTNERS, "group_by": ["name", "country_id"]},
        }.items():
            few, many = (self.make_writer(tools=[tool], max_records=size) for size in (3, 30))
            self.assertEqual(self.call(many, tool, **arguments)["returned"], 30)
            counts = [self.count_queries(key, tool, **arguments) for key in (few, many)]
            self.assertEqual(*counts, tool)

    def test_proposing_a_write(self):
        self.assert_within_budget(
            "erp_propose_write", lambda: self.write_request(self.partner.copy())
        )

    def test_proposing_a_create(self):
        def request():
            name = next(self.titles)
            return {**PARTNERS, "values": {"name": name}, "idempotency_key": name}

        self.assert_within_budget("erp_propose_create", request)

    def test_following_a_proposal_up(self):
        for tool in ("erp_proposal_status", "erp_commit", "erp_withdraw_proposal"):
            with self.subTest(tool):
                self.assert_within_budget(tool, self.proposal)

    def test_the_list_of_proposals_costs_one_query_for_each(self):
        counts = []
        for more in (2, 10):
            for _ in range(more):
                self.proposal()
            counts.append(self.count_queries(self.key, "erp_proposal_status"))
        self.assertLessEqual(counts[1] - counts[0], 10)
