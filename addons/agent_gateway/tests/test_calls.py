from .common import GatewayCase


class TestCalls(GatewayCase):
    def test_smoke(self):
        p = self.env["res.partner"].create(
            {"name": "Zed Smoke", "phone": "+1 555 0100 2001", "email": "zed@example.com"}
        )
        key = self.make_key(
            mode="read-write",
            tools=[
                "odoo_search_partner",
                "erp_describe",
                "erp_search_read",
                "erp_aggregate",
                "erp_propose_write",
                "erp_propose_create",
                "erp_commit",
                "erp_proposal_status",
            ],
            models={
                "res.partner": {
                    "read": ["name", "phone", "city", "country_id", "user_id"],
                    "write": ["phone", "function"],
                    "create": ["name", "phone"],
                    "mask": {"phone": "last4"},
                }
            },
        )
        print(self.call(key, "odoo_search_partner", query="Zed"))
        print(self.call(key, "erp_describe", model="res.partner"))
        print(
            self.call(key, "erp_search_read", model="res.partner", limit=3, order="country_id desc")
        )
        print(self.call(key, "erp_aggregate", model="res.partner", group_by=["country_id"]))
        u = self.make_user("agent_gateway.group_approver", "base.group_partner_manager")
        r = self.call(
            key, "erp_propose_write", model="res.partner", ids=[p.id], values={"phone": "123456"}
        )
        print(r)
        pr = self.approve(r["proposal_id"], u)
        print(pr.state, pr.failure, p.phone, p.message_ids.mapped("body"))
        print(self.call(key, "erp_commit", proposal_id=pr.id))
        r = self.call(
            key,
            "erp_propose_create",
            model="res.partner",
            values={"name": "N"},
            idempotency_key="a",
        )
        print(
            r,
            self.call(
                key,
                "erp_propose_create",
                model="res.partner",
                values={"name": "N"},
                idempotency_key="a",
            ),
        )
        pr = self.approve(r["proposal_id"], u)
        print(pr.state, pr.failure, pr.with_user(u).review)
        print(self.call(key, "erp_proposal_status"))
        print(self.entries(self.agent_of(key)).read(["event", "tool", "status", "summary"]))
        assert 0
