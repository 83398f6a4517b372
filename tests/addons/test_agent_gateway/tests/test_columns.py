"""Rows that skip Odoo's record cache are the rows that Odoo would give."""

from odoo.addons.agent_gateway.scope import columns

from .common import BusinessCase

MODELS = ("res.partner", "product.template", "sale.order", "sale.order.line", "purchase.order")


class TestColumns(BusinessCase):
    def test_every_plain_field_reads_as_odoo_reads_it(self):
        for name in MODELS:
            model = self.env[name].with_context(lang="es_ES")
            names = [field for field in model._fields if columns.are_plain(model, [field])]
            self.assertGreater(len(names), 20)
            rows = columns.search_read(model, [], names, order="id", limit=30)
            self.env.invalidate_all()
            self.assertEqual(rows, model.search([], order="id", limit=30).read(names, load=None))

    def test_an_addon_that_hides_a_value_as_it_is_read_still_does(self):
        partners, order = type(self.customer), self.make_order()
        fetch_query = partners._fetch_query

        def hiding(model, query, fields):
            found = fetch_query(model, query, fields)
            for partner in found:
                partner._update_cache({"name": "Private"})
            return found

        rules = {"res.partner": {"read": ["name"]}, "sale.order": {"read": ["partner_id"]}}
        key = self.make_key(models=rules)
        self.env.flush_all()
        self.patch(partners, "_fetch_query", hiding)
        [partner], [sale] = (
            self.call(key, "erp_search_read", model=r._name, domain=[["id", "=", r.id]])["records"]
            for r in (self.customer, order)
        )
        self.assertEqual((partner["name"], sale["partner_id"]["name"]), ("Private", "Private"))
