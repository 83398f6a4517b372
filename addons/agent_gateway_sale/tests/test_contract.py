from odoo.addons.agent_gateway.tests import contract

from .common import ADD, ALL_ORDERS, CREATE, GET, PREVIEW, SEARCH, SUMMARY, UPDATE, SalesCase, lines
from .shop import sell


class TestContract(contract.WritingContract, SalesCase):
    def setUp(self):
        super().setUp()
        goods = self.chair.create([{"name": f"Bilby {n}", "list_price": 5} for n in range(9)])
        orders = [sell(self.wombat, (product, 1), state="draft") for product in goods]
        orders[-1].client_order_ref = "PO-CONTRACT"

        def request(size):
            return {"customer_id": self.wombat.id, "lines": lines(*((p, 1) for p in goods[:size]))}

        def addition(_size):
            draft = self.draft(key=self.contract_key)
            return {"order_id": draft.id, **lines((self.chair, 1))[0]}

        def revision(size):
            draft = self.draft(*((p, 1) for p in goods[:size]), key=self.contract_key)
            return {"order_id": draft.id, "remove": draft.order_line.ids[1:]}

        self.fixture = contract.WritingFixture(
            pack="agent.pack.sale",
            calls={
                SEARCH: lambda size: {"customer_id": self.wombat.id, "limit": size},
                GET: lambda _size: {"order_id": orders[-1].id},
                SUMMARY: lambda _size: {"group_by": ["customer", "product"], "state": "any"},
                PREVIEW: request,
                CREATE: request,
                ADD: addition,
                UPDATE: revision,
            },
            per_item={PREVIEW: 2, CREATE: 3},
            record=orders[-1],
            secret="client_order_ref",
            groups=(ALL_ORDERS,),
            proposal=(CREATE, {**request(1), "lines": lines((self.shop.lamp, 1, 50))}),
            outdate=lambda: self.shop.lamp.write({"list_price": 1}),
            confirm=lambda order: order.action_confirm(),
        )
