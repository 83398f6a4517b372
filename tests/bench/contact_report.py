"""A contact's report at 100,000 entries and at a million, which may cost twice as much."""

import statistics
import time

from bench.audit_scale import fill_audit
from harness import Lab
from harness.sign_in import web

SIZES = (100_000, 1_000_000)


def main():
    with Lab() as lab:
        odoo, medians, filled = lab.serve(), [], 0
        contact = odoo.admin("res.partner", "create", {"name": "Asked"})
        agent = odoo.gateway(odoo.make_agent({"tools": ["odoo_get_partner"]}))
        for _ in range(20):
            agent.call("odoo_get_partner", partner_id=contact)
        auditor = web(odoo, odoo.make_user(["agent_gateway.group_auditor"]))
        for size in SIZES:
            fill_audit(odoo, size - filled)
            filled, seconds = size, []
            for _ in range(9):
                began = time.perf_counter()
                auditor.get(
                    f"/report/html/agent_gateway.report_contact/{contact}"
                ).raise_for_status()
                seconds.append(time.perf_counter() - began)
            medians.append(statistics.median(seconds))
            print(f"{size:,} entries: {medians[-1] * 1000:.0f} ms")
        print(f"Ratio: {medians[1] / medians[0]:.2f}")
