"""An agent that one group may connect to, for the tests of sign-in."""

from dataclasses import dataclass

from harness.sign_in import Flow, register
from harness.site import Site, unique

SELLER = ("sales_team.group_sale_salesman", "base.group_partner_manager")
POLICY = {
    "mode": "read-write",
    "tools": [
        "erp_describe",
        "erp_search_read",
        "erp_propose_write",
        "erp_proposal_status",
        "odoo_search_sale_order",
        "odoo_create_sale_order_draft",
        "odoo_log_note",
    ],
    "models": {
        "res.partner": {
            "read": ["name", "email", "function"],
            "write": ["function"],
            "mask": {"email": "redact"},
            "chatter": ["note"],
        },
        "res.country": {"read": ["name", "code"]},
    },
}


@dataclass
class Team:
    odoo: Site
    name: str
    group: int

    @classmethod
    def of(cls, odoo, **policy):
        name = unique("team")
        team = cls(odoo, name, odoo.admin("res.groups", "create", {"name": name}))
        team.allow(**policy)
        return team

    def allow(self, **policy):
        own = {**POLICY, "sign_in": {"groups": [self.name]}, **policy}
        self.odoo.import_policy({"agents": {self.name: own}})

    def link(self, person, command=4):
        field = "group_ids" if self.odoo.version >= 19 else "groups_id"
        self.odoo.admin("res.users", "write", [person.id], {field: [(command, self.group)]})

    def member(self, *groups, **values):
        person = self.odoo.make_user([*SELLER, *groups], **values)
        self.link(person)
        return person

    def flow(self, person=None, **options):
        client_id = options.pop("client_id", None) or register(self.odoo).json()["client_id"]
        return Flow(self.odoo, person or self.member(), client_id, **options)

    def issued(self):
        return self.odoo.sql(
            "SELECT (SELECT count(*) FROM agent_key), (SELECT count(*) FROM agent_oauth_token)"
        )
