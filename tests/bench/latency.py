"""One call at a time through MCP, against plain XML-RPC and the fastest peer."""

import asyncio
import os
from tempfile import TemporaryDirectory

import mcp

from bench.link import LINKS
from bench.timing import interleave, verdict
from bench.work import PAGE, Work
from devtools.environments import locked_environment
from harness import Lab

ROUNDS, TARGETS = (300, 60), (0.85, 0.9)


def peer_command():
    return str(locked_environment("peer") / "bin/odoo-mcp")


def peer_settings(odoo, user, home):
    return {
        "HOME": home,  # It looks there for a configuration, which could name another server.
        "ODOO_URL": odoo.url,
        "ODOO_DB": odoo.db,
        "ODOO_USERNAME": user.login,
        "ODOO_PASSWORD": user.password,
        "ODOO_TRANSPORT": "xmlrpc",
    }


def peer(work, home, link):
    env = peer_settings(work.odoo, work.user, home) | link
    server = mcp.StdioServerParameters(command=peer_command(), env=env, cwd=home)
    return mcp.stdio_client(server, errlog=open(os.devnull, "w"))


async def reads(work, client, other, rounds, target):
    def requests():
        return work.odoo.log.read_text().count("POST /xmlrpc/2/agent_gateway")

    await client.list_tools()
    await asyncio.sleep(0.2)
    before = requests()
    answer = await client.call_tool("erp_search_read", PAGE)
    await asyncio.sleep(0.2)
    print(
        f"erp_search_read: {requests() - before} RPC, {len(answer.content[0].text)} bytes of text"
    )
    contenders = {
        "plain search_read": (work.plain_page, work.check_page),
        "odoo-mcp 1.3.0": (
            lambda: other.call_tool("search_records", PAGE),
            work.page_check("result"),
        ),
        "erp_search_read": (
            lambda: client.call_tool("erp_search_read", PAGE),
            work.page_check("records"),
        ),
        "odoo_search_sale_order": (
            lambda: client.call_tool("odoo_search_sale_order", {"limit": 20}),
            work.page_check("orders"),
        ),
        "our endpoint, no MCP": (
            lambda: work.odoo.gateway(work.key).call("erp_search_read", **PAGE)["records"],
            work.check_page,
        ),
    }
    timings = await interleave(contenders, rounds)
    for name, timing in timings.items():
        ratio = timing.median / timings["plain search_read"].median
        ours = name.startswith(("erp_", "odoo_"))
        of_peer = verdict(timing.median / timings["odoo-mcp 1.3.0"].median, target)
        print(f"{name:24} {timing}, ratio {ratio:.2f}{f', of the peer {of_peer}' if ours else ''}")


async def run(work, link, rounds, target):
    with TemporaryDirectory() as home:
        async with work.bridge(link=link) as client, mcp.Client(peer(work, home, link)) as other:
            await reads(work, client, other, rounds, target)


def main():
    """The plain call and our bare endpoint are always on loopback."""
    with Lab() as lab:
        work = Work(lab.serve())
        for (name, opened), rounds, target in zip(LINKS.items(), ROUNDS, TARGETS, strict=True):
            print(name)
            with opened(work.odoo) as link:
                asyncio.run(run(work, link, rounds, target))
