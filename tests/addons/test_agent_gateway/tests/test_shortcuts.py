"""The shortcuts through Odoo's private API give what the usual path gives."""

from odoo.addons.agent_gateway.kernel.orm import columns
from odoo.addons.agent_gateway.kernel.policy import denials

from .common import BusinessCase

MODELS = ("res.partner", "sale.order", "sale.order.line", "crm.lead", "account.move", "stock.move")


class TestShortcuts(BusinessCase):
    def test_rows_and_labels_are_those_of_search_read(self):
        rules = {}
        for model in map(self.env.__getitem__, MODELS):
            open_fields = (
                f
                for f in model._fields.values()
                if not denials.read_denial(self.env, f, denials.NO_DENIALS)
            )
            plain = [f.name for f in open_fields if columns.are_plain(model, [f.name])]
            rules[model._name] = {"read": plain or ["name"]}
        self.assertGreater(len(rules["sale.order"]["read"]), 30)
        keys = [self.make_key(models=rules, lang=lang) for lang in ("en_US", "es_ES")]

        def replies():
            return [self.call(k, "erp_search_read", model=m) for k in keys for m in MODELS]

        short = replies()
        self.patch(columns, "are_plain", lambda *_: False)
        self.assertEqual(short, replies())
        [order, *_] = short[1]["records"]
        record = self.env["sale.order"].browse(order["id"])
        self.assertEqual(order["user_id"]["name"], record.user_id.name)
