"""Packs keep out of each other's way, and agents' rights follow them."""

from dataclasses import replace

from odoo.addons.agent_gateway import api
from odoo.addons.agent_gateway.kernel.declarations import catalogue
from odoo.addons.agent_gateway.kernel.declarations.preset import add_up
from odoo.addons.agent_gateway.kernel.declarations.tool import decorated

from .common import GatewayCase


def reading(name, method, reads=None, body=lambda call: {}):
    def run(self, call):
        return body(call)

    run.__name__ = method
    shapes = {"arguments": api.schema.arguments(), "result": api.schema.result()}
    return api.tool(name, level=api.Level.READ, reads=reads, **shapes)(run)


class TestPacks(GatewayCase):
    def give(self, pack, method):
        """As an addon does that extends the pack."""
        setattr(self.registry[pack], method.__name__, method)
        self.addCleanup(self.registry.clear_cache)
        self.addCleanup(delattr, self.registry[pack], method.__name__)
        self.registry.clear_cache()

    def test_tools_of_two_packs_can_have_methods_of_one_name(self):
        self.give(
            "agent.pack.describe", reading("mine", "_search_partner", body=lambda c: {"by": "me"})
        )
        key = self.make_key(tools=["mine", "odoo_search_partner"])
        self.assertEqual(self.call(key, "mine")["by"], "me")
        self.assertTrue(self.call(key, "odoo_search_partner")["partners"])

    def test_a_repeated_tool_name_fails_at_the_install_and_at_the_start(self):
        self.give("agent.pack.describe", reading("erp_search_read", "_mine"))
        pack = self.env["agent.pack.describe"]
        for load in (pack.init, self.env["agent.catalogue"]._register_hook):
            with self.assertRaisesRegex(ValueError, "'erp_search_read' is declared twice"):
                load()

    def test_two_tools_of_one_pack_cannot_share_a_method_but_one_can_be_overridden(self):
        first = type("First", (), {"_find": reading("one", "_find")})
        with self.assertRaisesRegex(ValueError, "one and two both have the method _find"):
            decorated(type("Second", (first,), {"_find": reading("two", "_find")}))
        overridden = type("Second", (first,), {"_find": lambda self, call: {}})
        self.assertEqual([tool.name for tool in decorated(overridden)], ["one"])

    def test_a_tools_default_mask_goes_into_the_rule_and_holds_for_every_tool(self):
        partner = self.env["res.partner"].create({"name": "Maskie", "city": "Oslo"})
        reads = {"res.partner": api.Reads(("name", "city"), {"city": "redact"})}

        def body(call):
            return call.scope("res.partner").page("rows", [("id", "=", partner.id)])

        self.give("agent.pack.describe", reading("shy", "_shy", reads, body))
        alone, both = (self.make_key(tools=["odoo_search_partner", *t]) for t in ([], ["shy"]))
        found = [self.call(key, "odoo_search_partner", query="Maskie") for key in (alone, both)]
        self.assertEqual([reply["partners"][0]["city"] for reply in found], ["Oslo", "***"])
        self.assertEqual(self.call(both, "shy")["rows"][0]["city"], "***")

    def test_presets_add_up_and_keep_every_mask(self):
        offered = catalogue.presets(self.env)
        analyst, steward = offered["analyst"], offered["steward"]
        total = add_up([analyst, steward]).document
        self.assertEqual(
            set(total["tools"]), {*analyst.document["tools"], *steward.document["tools"]}
        )
        key = self.make_key(**total)
        described = self.call(key, "erp_describe")
        partners = described["models"]["res.partner"]
        self.assertEqual((described["mode"], partners["masked"]["phone"]), ("read-write", "last4"))
        self.assertLessEqual({"create_date", "street"}, set(partners["read"]))
        with self.assertRaisesRegex(ValueError, "disagree on max_records"):
            add_up(replace(analyst, document={"max_records": n}) for n in (1, 2))

    def test_rights_follow_an_upgrade_and_are_left_alone_by_a_restart(self):
        key = self.make_key(tools=["odoo_search_partner"])
        agent, pack = self.agent_of(key), self.registry["agent.pack.partners"]
        industries = self.env["res.partner.industry"]
        self.patch(pack, "_further_reads", lambda *_: {industries._name: api.Reads(("name",))})
        self.addCleanup(self.registry.clear_cache)
        self.registry.clear_cache()
        self.patch(self.registry, "ready", False)
        for upgraded in ([], ["base"]):
            self.patch(self.registry, "updated_modules", upgraded)
            agent._register_hook()
            self.assertEqual(industries.with_user(agent.user_id).has_access("read"), bool(upgraded))
        lines = agent.group_id.model_access
        agent._register_hook()
        self.assertEqual(agent.group_id.model_access, lines)
