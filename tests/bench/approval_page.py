"""Opening a proposal of 200 steps against one of a single step, by processor time."""

import os
import random
from collections import Counter
from pathlib import Path

from bench.timing import verdict
from harness import Browser, Lab

SIZES = (1, 200)
WARM_UP, ROUNDS = 2, 12
POLICY = {
    "mode": "read-write",
    "tools": ["erp_propose_changes"],
    "approval": {"by": "operator_first"},
    "models": {"res.partner": {"read": ["name", "phone"], "write": ["phone"]}},
}


def server_ms(odoo):
    """Odoo and its database connections, from Linux's own accounts."""
    backends = odoo.sql("SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'odoo%'")
    ticks = Counter()
    for pid in (odoo.server.process.pid, *(pid for (pid,) in backends)):
        stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks[pid] = (int(stat[11]) + int(stat[12])) * 1000 / os.sysconf("SC_CLK_TCK")
    return ticks


def browser_ms(session):
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(one["value"] for one in metrics if one["name"] == "ProcessTime") * 1000


def propose(odoo, agent, size):
    values = [{"name": f"List of {size}, {n}", "phone": "+1 555 000"} for n in range(size)]
    steps = [
        {"op": "write", "model": "res.partner", "id": i, "values": {"phone": f"+1 555 04{i:05}"}}
        for i in odoo.admin("res.partner", "create", values)
    ]
    agent.call("erp_propose_changes", changes=steps)


def main():
    with Lab() as lab, Browser() as browser:
        odoo = lab.serve()
        person = odoo.make_user(["base.group_partner_manager"])
        agent = odoo.gateway(odoo.make_agent(POLICY, person))
        for size in SIZES:
            propose(odoo, agent, size)
        page = browser.sign_in(odoo, person.login, person.password, viewport=(1280, 800))
        page.goto(f"{odoo.url}/odoo/agent-inbox")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        server, client, rng = Counter(), Counter(), random.Random(0)
        for turn in range(WARM_UP + ROUNDS):
            for size in rng.sample(SIZES, len(SIZES)):
                row = page.locator(".o_data_row [name=subject]", has_text=f"List of {size},")
                row.wait_for()
                before = server_ms(odoo), browser_ms(session)
                row.click()
                page.wait_for_function("document.querySelector('.o_agent_new')")
                page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
                if turn >= WARM_UP:
                    client[size] += (browser_ms(session) - before[1]) / ROUNDS
                    server[size] += (server_ms(odoo) - before[0]).total() / ROUNDS
                assert page.locator(".o_agent_new").count() == size
                page.click(".breadcrumb-item a")
    for size in SIZES:
        print(f"{size:3} steps: server {server[size]:6.0f} ms, browser {client[size]:6.0f} ms")
    few, many = SIZES
    total = server + client
    print(f"server alone: {server[many] / server[few]:.2f}")
    print(f"server and browser: {verdict(total[many] / total[few], 3)}")
