"""A page of orders with a token from signing in, against the same with a key."""

import asyncio

from bench.timing import interleave, verdict
from bench.work import PAGE, POLICY, Work
from harness import Lab
from harness.sign_in import Flow, register

ROUNDS = 600


def main():
    with Lab() as lab:
        work = Work(odoo := lab.serve())
        policy = {**POLICY, "sign_in": {"groups": ["base.group_user"]}}
        flow = Flow(odoo, work.user, register(odoo).json()["client_id"])
        agents = {
            "key": odoo.gateway(odoo.make_agent(policy, operator=work.user)),
            "token": flow.gateway(flow.tokens()),
        }
        contenders = {
            name: (lambda a=agent: a.call("erp_search_read", **PAGE)["records"], work.check_page)
            for name, agent in agents.items()
        }
        key, token = asyncio.run(interleave(contenders, ROUNDS)).values()
    print(f"A key {key}, a token {token}, ratio {verdict(token.median / key.median, 1.05)}")
