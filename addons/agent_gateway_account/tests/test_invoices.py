import random
from collections import Counter
from datetime import date, timedelta

from odoo import Command
from odoo.addons.agent_gateway.tests import contract
from odoo.addons.agent_gateway.tests.common import GatewayCase

OWED, SEARCH, GET = "odoo_receivables", "odoo_search_invoice", "odoo_get_invoice"
BILLING = "account.group_account_invoice"


class InvoiceCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.euro, cls.today = cls.price_the_euro(), date.today()
        cls.firm = cls.env["res.partner"].create({"name": "Heron Holdings", "is_company": True})
        cls.clerk = cls.firm.create({"name": "Hal Clerk", "parent_id": cls.firm.id})
        halves = [{"value_amount": 50, "nb_days": 0}, {"value_amount": 50, "nb_days": 45}]
        cls.halves = cls.env["account.payment.term"].create(
            {"name": "Halves", "line_ids": list(map(Command.create, halves)), "company_id": False}
        )
        cls.key = cls.role_key("receivables")

    @classmethod
    def post(cls, amount, kind="out_invoice", *, age=0, partner=None, company=None, **values):
        line = Command.create({"name": "Work", "price_unit": amount, "tax_ids": []})
        move = cls.env["account.move"].with_company(company or cls.company)
        move = move.create(
            {
                "move_type": kind,
                "partner_id": (partner or cls.clerk).id,
                "invoice_date": cls.today - timedelta(age),
                "invoice_date_due": cls.today - timedelta(age),
                "invoice_line_ids": [line],
                **values,
            }
        )
        move.action_post()
        return move

    @classmethod
    def pay(cls, invoice, amount):
        context = {"active_model": invoice._name, "active_ids": invoice.ids}
        wizard = invoice.env["account.payment.register"].with_context(**context)
        wizard.create({"amount": amount, "currency_id": invoice.currency_id.id})._create_payments()


class TestInvoices(InvoiceCase):
    def test_balances_and_ages_equal_the_ledgers_in_each_company(self):
        rng, south = random.Random(15), self.env["res.company"].create({"name": "South"})
        self.env["account.chart.template"].try_loading("generic_coa", south, install_demo=False)
        partners = [self.clerk, self.firm, self.firm.create({"name": "Ibis Imports"})]
        for _ in range(24):
            move = self.post(
                rng.randint(100, 999),
                rng.choice(["out_invoice", "out_invoice", "out_refund", "in_invoice", "in_refund"]),
                age=rng.choice([-3, 0, 1, 30, 31, 60, 61, 90, 91]),
                partner=rng.choice(partners),
                company=rng.choice([self.company, self.company, south]),
                currency_id=rng.choice([self.euro, self.company.currency_id]).id,
                invoice_payment_term_id=rng.choice([self.halves.id, False]),
            )
            if rng.random() < 0.3:
                self.pay(move, 40)
        for company in (self.company, south):
            key = self.role_key("receivables", companies=[company.name], company=company)
            for kind, field, sign in (("receivable", "credit", 1), ("payable", "debit", -1)):
                reply = self.call(key, OWED, kind=kind)
                self.assertTrue(reply["customers"])
                dues = [row["due"] for row in reply["customers"]]
                self.assertEqual(dues, sorted(dues, reverse=True))
                self.assertAlmostEqual(reply["total"]["due"], sum(dues))
                for row in reply["customers"]:
                    partner = self.firm.browse(row["id"]).with_company(company)
                    partner.invalidate_recordset()
                    self.assertAlmostEqual(row["due"], partner[field])
                    for age, amount in self.aged(partner, company, kind, sign).items():
                        self.assertAlmostEqual(row["ageing"][age], amount)
                    self.assertAlmostEqual(sum(row["ageing"].values()), row["due"])

    def aged(self, partner, company, kind, sign):
        own = [("partner_id", "=", partner.id), ("company_id", "=", company.id)]
        ages = {0: "not_due", 30: "1_30", 60: "31_60", 90: "61_90", 10**6: "over_90"}
        items = self.env["account.move.line"].search([*own, ("parent_state", "=", "posted")])
        open_items = sorted(
            (item.date_maturity or item.date, sign * item.amount_residual)
            for item in items
            if item.account_type.endswith(kind)
        )
        found, credit = Counter(), -sum(amount for _, amount in open_items if amount < 0)
        for day, amount in (item for item in open_items if item[1] > 0):
            age = next(ages[most] for most in ages if (self.today - day).days <= most)
            found[age] += max(amount - credit, 0)
            credit = max(credit - amount, 0)
        found["not_due"] -= credit
        return found

    def test_a_credit_note_nets_out_and_a_contact_stands_for_its_company(self):
        self.post(100, age=10)
        self.post(30, "out_refund", currency_id=self.euro.id)
        [row] = self.call(self.key, OWED, customer="Hal Clerk")["customers"]
        self.assertEqual((row["name"], row["due"], row["credits"]), ("Heron Holdings", 40, 60))
        self.assertEqual(row["by_currency"], {"USD": 100, "EUR": -30})
        whole = self.call(self.key, "odoo_get_partner", name="Heron Holdings")
        self.assertEqual(whole["balance"]["due"], 40)
        request = {"customer_id": self.firm.id, "overdue_only": True}
        self.assertEqual(self.call(self.key, OWED, **request)["returned"], 1)
        self.post(40, "out_refund")
        self.assertEqual(self.call(self.key, OWED, **request)["total"]["due"], 0)
        [note] = self.call(self.key, OWED, customer_id=self.firm.id)["notes"]
        self.assertIn("credits not yet matched", note)

    def test_pages_share_one_total(self):
        whole, second = (
            self.call(self.key, OWED, **more) for more in ({}, {"limit": 1, "offset": 1})
        )
        self.assertEqual(
            (second["customers"], second["total"]), (whole["customers"][1:2], whole["total"])
        )

    def test_an_invoice_has_its_payments_and_instalments(self):
        invoice = self.post(
            200, age=5, invoice_payment_term_id=self.halves.id, currency_id=self.euro.id
        )
        self.pay(invoice, 60)
        credit = self.post(10, "out_refund", currency_id=self.euro.id)
        (invoice | credit).line_ids.filtered(lambda n: n.display_type == "payment_term").reconcile()
        shown = self.call(self.key, GET, number=invoice.name.lower())["invoice"]
        self.assertEqual((shown["amount_residual"], shown["currency"]), (130, "EUR"))
        self.assertEqual(
            [(n["amount"], n["open"]) for n in shown["instalments"]], [(100, 30), (100, 100)]
        )
        paid = {payment["kind"]: payment["amount"] for payment in shown["payments"]}
        self.assertEqual((paid, len(shown["lines"])), ({"payment": 60, "credit_note": 10}, 1))
        for state, found in (("overdue", invoice), ("unpaid", invoice), ("paid", credit)):
            rows = self.call(self.key, SEARCH, customer="Heron", state=state)["invoices"]
            self.assertEqual([row["id"] for row in rows], found.ids, state)
        bill = self.call(self.key, GET, invoice_id=self.post(70, "in_invoice").id)["invoice"]
        self.assertEqual(bill["instalments"][0]["open"], 70)

    def test_a_journal_entry_is_no_invoice(self):
        entry = self.env["account.move"].create({"ref": "Payroll"})
        self.refusal("not_found", self.key, GET, invoice_id=entry.id)
        self.assertFalse(self.call(self.key, SEARCH, query="Payroll")["invoices"])

    def test_a_hidden_amount_is_not_worked_out_from_the_ledger(self):
        invoice = self.post(4321)
        for name in (
            "account.move.amount_residual",
            "account.move.amount_total",
            "res.partner.credit",
        ):
            key = self.role_key("receivables", deny={"fields": [name]})
            self.refusal("policy_denied", key, OWED)
            if name.startswith("account"):
                self.assertNotIn("4321", str(self.call(key, GET, invoice_id=invoice.id)))
        key = self.make_key(
            tools=[OWED], models={"account.move": {"domain": [["id", "!=", invoice.id]]}}
        )
        reply = self.call(key, OWED, customer_id=self.firm.id)
        self.assertEqual(reply["total"]["due"], 0)
        self.assertIn("policy allows", reply["view"])


class TestContract(contract.Contract, InvoiceCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        invoice = cls.post(10, ref="R-CONTRACT")
        cls.fixture = contract.Fixture(
            pack="agent.pack.account",
            calls={
                SEARCH: lambda size: {"limit": size, "date_to": str(cls.today)},
                GET: lambda _size: {"invoice_id": invoice.id},
                OWED: lambda size: {"limit": size},
            },
            record=invoice,
            secret="ref",
            groups=(BILLING,),
        )
