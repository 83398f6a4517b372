from odoo.addons.agent_gateway.tests import contract
from odoo.addons.agent_gateway.tests.common import GatewayCase


class TestContract(contract.Contract, GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        goods = cls.env["product.product"].create(
            [{"name": f"Bilby {n}", "company_id": cls.company.id} for n in range(9)]
        )
        goods[0].barcode = "4000000000990"
        cls.fixture = contract.Fixture(
            pack="agent.pack.product",
            calls={"odoo_search_product": lambda size: {"query": "Bilby", "limit": size}},
            record=goods[0],
            secret="barcode",
            groups=("base.group_user",),
        )
