"""The customer, vendors and documents that the jobs are about, on top of Odoo's demo data."""

from datetime import date, timedelta

GROUPS = [
    *("sales_team.group_sale_manager", "account.group_account_invoice", "stock.group_stock_user"),
    *("purchase.group_purchase_user", "project.group_project_user", "base.group_partner_manager"),
    "agent_gateway.group_approver",
]
MADE_BY_JOBS = (
    "mail.activity",
    "calendar.event",
    "sale.order",
    "purchase.order",
    "crm.lead",
    "project.task",
    "res.partner",
)


def day(offset):
    return str(date.today() + timedelta(days=offset))


class Books:
    """Odoo's own answers, as the employee for whom the agents act."""

    def __init__(self, odoo):
        self.odoo, self.admin = odoo, odoo.admin
        self.user = odoo.make_user(GROUPS, name="Sales Clerk", tz="UTC")
        self.colleague = odoo.make_user(GROUPS, name="Service Desk")
        self.plain = odoo.rpc(self.user.login, self.user.password)
        self._add_parties_and_products()
        self._add_documents()
        self._add_clerks_work()
        self.project = self.admin(
            "project.project", "create", {"name": "Showroom", "privacy_visibility": "employees"}
        )
        for place, name in enumerate(("Planned", "Doing")):
            stage = {"name": name, "sequence": place, "project_ids": [self.project]}
            self.admin("project.task.type", "create", stage)
        self._kept = {}

    def _add_parties_and_products(self):
        create = self.admin
        companies = [
            {"name": n, "is_company": True, "city": "Leith"}
            for n in ("Harbour Lamps", "Brass Works", "Northern Metals")
        ]
        self.customer, self.vendor, self.dearer = create("res.partner", "create", companies)
        contact = {
            "name": "Front Office",
            "parent_id": self.customer,
            "email": "office@harbour.example",
        }
        self.contact = create("res.partner", "create", contact)
        offers = [
            (0, 0, {"partner_id": v, "price": p, "delay": 5})
            for v, p in ((self.dearer, 26), (self.vendor, 22))
        ]
        goods = {"is_storable": True, "seller_ids": offers}
        self.lantern, self.hook = create(
            "product.product",
            "create",
            [
                {"name": "Storm Lantern", "list_price": 40, **goods},
                {"name": "Ceiling Hook", "list_price": 5, "is_storable": True},
            ],
        )
        shelf = {
            "product_id": self.lantern,
            "location_id": create.ref("stock.stock_location_stock"),
        }
        quant = create("stock.quant", "create", {**shelf, "inventory_quantity": 12})
        create("stock.quant", "action_apply_inventory", [quant])

    def _add_documents(self):
        self.order = self._sale(self.contact, "SO-HL-1", 4)
        self.admin("sale.order", "action_confirm", [self.order])
        others = self.admin("res.partner", "create", [{"name": f"Debtor {n}"} for n in range(3)])
        for name, kind, party, quantity, due in (
            ("INV/HL/1", "out_invoice", self.contact, 3, -40),
            ("INV/HL/2", "out_invoice", self.contact, 3, 20),
            ("BILL/BW/1", "in_invoice", self.vendor, 9, 10),
            *((f"INV/D/{n}", "out_invoice", one, n, -n) for n, one in enumerate(others, 1)),
        ):
            line = (0, 0, {"product_id": self.lantern, "quantity": quantity, "price_unit": 40})
            invoice = {
                "name": name,
                "move_type": kind,
                "partner_id": party,
                "invoice_line_ids": [line],
            }
            dates = {"invoice_date": day(-45), "invoice_date_due": day(due)}
            self.admin(
                "account.move",
                "action_post",
                [self.admin("account.move", "create", invoice | dates)],
            )
        line = (0, 0, {"product_id": self.lantern, "product_qty": 30})
        purchase = {"name": "PO-BW-1", "partner_id": self.vendor, "order_line": [line]}
        self.purchase = self.admin("purchase.order", "create", purchase)
        self.admin("purchase.order", "button_confirm", [self.purchase])

    def _add_clerks_work(self):
        lines = self.admin("sale.order.line", "search", [("order_id", "=", self.order)])
        for line, code in zip(lines, ("HL-12", "HL-30"), strict=True):
            self.admin("sale.order.line", "write", [line], {"agent_customer_code": code})
        on = {"res_model": "res.partner", "res_id": self.customer}
        file = {"name": "po-77.csv", "raw": "HL-12,5,38\nHL-30,10,5\n", **on}
        mail = {"body": "Our order PO-77 is attached.", "author_id": self.contact}
        mail["attachment_ids"] = [self.admin("ir.attachment", "create", file)]
        self.admin("res.partner", "message_post", [self.customer], message_type="email", **mail)
        self.admin("res.partner", "write", [self.vendor], {"email": "sales@brass.example"})
        offer = (0, 0, {"partner_id": self.dearer, "price": 1})
        wick = {"name": "Lamp Wick", "is_storable": True, "seller_ids": [offer]}
        rule = {"product_id": self.admin("product.product", "create", wick), "trigger": "manual"}
        rule |= {"product_min_qty": 20, "product_max_qty": 50}
        self.rule = self.admin("stock.warehouse.orderpoint", "create", rule)

    def _sale(self, customer, name, quantity):
        lines = [
            (0, 0, {"product_id": p, "product_uom_qty": quantity})
            for p in (self.lantern, self.hook)
        ]
        return self.admin(
            "sale.order", "create", {"name": name, "partner_id": customer, "order_line": lines}
        )

    def begin_round(self):
        """Take away what the last round's jobs made or changed, and set their records up anew."""
        for model in MADE_BY_JOBS:
            [(last,)] = self.odoo.sql(f"SELECT max(id) FROM {model.replace('.', '_')}")
            kept = self._kept.setdefault(model, last or 0)
            made = self.admin(model, "search", [("id", ">", kept)], context={"active_test": False})
            if model == "purchase.order":
                self.admin(model, "button_cancel", made)
            self.admin(model, "unlink", made)
        self.admin(
            "res.partner",
            "write",
            [self.contact, self.customer],
            {"function": False, "street": "1 Quay"},
        )
        self.admin("sale.order", "write", [self.order], {"client_order_ref": False})
        on_purchase = [("model", "=", "purchase.order"), ("res_id", "=", self.purchase)]
        self.admin("mail.message", "unlink", self.admin("mail.message", "search", on_purchase))
        note = {"body": "Wants delivery before noon.", "subtype_xmlid": "mail.mt_note"}
        self.admin("sale.order", "message_post", [self.order], message_type="comment", **note)
        self.draft = self._sale(self.customer, "SO-HL-2", 2)
        mine = {"type": "opportunity", "user_id": self.user.id, "partner_id": self.customer}
        deals = [
            {"name": name, "expected_revenue": 900, **mine}
            for name in ("Pier lighting", "Kiosk lamps")
        ]
        self.pier, self.kiosk = self.admin("crm.lead", "create", deals)
        task = {"project_id": self.project, "user_ids": [self.user.id], "date_deadline": day(2)}
        self.paint, self.wire = self.admin(
            "project.task",
            "create",
            [{"name": n, **task} for n in ("Paint the hall", "Wire the spots")],
        )
        on = {"res_model_id": self.admin.ref("base.model_res_partner"), "res_id": self.customer}
        self.plain(
            "mail.activity",
            "create",
            {**on, "summary": "Send samples", "date_deadline": day(0), "user_id": self.user.id},
        )

    def rows(self, model, domain, *fields, **options):
        return self.plain(model, "search_read", domain, list(fields), **options)

    def all(self, model, domain, field, **options):
        return [row[field] for row in self.rows(model, domain, field, **options)]

    def of(self, model, record, field):
        value = self.admin.read(model, record, field)
        return value[1] if isinstance(value, list) and len(value) == 2 else value

    def newest(self, model, field):
        [row] = self.admin(
            model,
            "search_read",
            [("id", ">", self._kept[model])],
            [field],
            order="id desc",
            limit=1,
        )
        return row[field]
