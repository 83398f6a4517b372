"""A page of orders under each release and under this checkout, side by side, with no MCP."""

import asyncio
from dataclasses import replace

from bench.timing import interleave
from bench.work import PAGE, Work
from harness import Lab
from harness.released import RELEASES

ROUNDS = 400


def serve(lab, folders):
    database, own = lab.database(addons=False), lab.installation
    lab.installation = replace(own, folders=folders)
    lab.installation.install_cleanly(database, ["agent_gateway_sale"])
    try:
        return lab.serve(database)
    finally:
        lab.installation = own


def main():
    with Lab() as lab:
        sources = {f"release {one.version}": (one.source / "addons",) for one in RELEASES}
        sources["this checkout"] = lab.installation.folders
        contenders = {}
        for name, folders in sources.items():
            work = Work(serve(lab, folders))
            agent = work.odoo.gateway(work.key)
            contenders[name, "plain"] = work.plain_page, work.check_page
            contenders[name, "ours"] = (
                lambda agent=agent: agent.call("erp_search_read", **PAGE)["records"],
                work.check_page,
            )
        timings = asyncio.run(interleave(contenders, ROUNDS))
    for name in sources:
        ours, plain = timings[name, "ours"], timings[name, "plain"]
        print(f"{name:14} {ours}, {ours.median / plain.median:.2f} of a plain search_read")
