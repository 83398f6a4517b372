"""Everyday requests across the roles: calls, bytes and time, beside the peer's shortest route."""

import statistics
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from bench.jobs_clerks import CLERKS
from bench.jobs_clients import Cost, Ours, Peer
from bench.jobs_data import Books
from bench.jobs_list import EVERYDAY, NOTHING
from bench.latency import peer_command, peer_settings
from bench.link import LINKS
from bench.timing import verdict
from harness import Lab
from harness.clients import McpClient
from harness.web_session import WebSession

JOBS = [*EVERYDAY, *CLERKS]
ROUNDS, TARGETS = 3, (1, 0.8)
WRITING = {
    "ODOO_MCP_ENABLE_WRITES": "1",
    "ODOO_MCP_ALLOW_UNKNOWN_METHODS": "1",
    "MCP_CHATTER_DIRECT": "1",
}


def our_keys(books):
    """One agent for each role, as it comes."""
    roles = list(dict.fromkeys(job.role for job in JOBS))
    books.odoo.import_policy({"version": 2, "agents": {r: {"roles": [r]} for r in roles}})
    return {role: books.odoo.issue_key(role, books.user) for role in roles}


def our_clients(stack, books, keys, link):
    odoo = books.odoo
    person = WebSession(odoo, books.user.login, books.user.password)
    return {r: Ours(stack.enter_context(odoo.mcp(key, **link)), person) for r, key in keys.items()}


def peer_client(stack, books, link):
    env = peer_settings(books.odoo, books.user, stack.enter_context(TemporaryDirectory()))
    quiet = ["-c", 'cd "$HOME" && exec "$0" 2>/dev/null', peer_command()]
    return Peer(stack.enter_context(McpClient("/bin/sh", "", "", "", env | WRITING | link, quiet)))


def do(job, route, client, books):
    client.cost = Cost()
    answer, own = route(client), job.odoo(books)
    assert own not in NOTHING, f"{job.ask} Odoo has no answer, so nothing would be checked."
    assert (job.wanted or answer) == own, f"{job.ask} {job.wanted or answer} is not {own}"
    return client.cost


def measure(here, there, keys, opened):
    costs = {job.ask: ([], []) for job in JOBS}
    with ExitStack() as stack:
        links = [stack.enter_context(opened(books.odoo)) for books in (here, there)]
        ours, peer = our_clients(stack, here, keys, links[0]), peer_client(stack, there, links[1])
        for _ in range(1 + ROUNDS):
            here.begin_round()
            there.begin_round()
            for job in JOBS:
                costs[job.ask][0].append(do(job, job.ours, ours[job.role], here))
                costs[job.ask][1].append(do(job, job.peer, peer, there))
    return {ask: [typical(rounds[1:]) for rounds in both] for ask, both in costs.items()}


def main():
    with Lab() as lab:
        here, there = Books(lab.serve()), Books(lab.serve())
        keys = our_keys(here)
        for (name, opened), target in zip(LINKS.items(), TARGETS, strict=True):
            print(name)
            report(measure(here, there, keys, opened), target)


def typical(rounds):
    return Cost(
        *(
            statistics.median(values)
            for values in zip(*(vars(one).values() for one in rounds), strict=True)
        )
    )


def report(costs, target):
    def shown(cost):
        return f"{cost.calls:5.3g} {cost.size:6.0f} {cost.ms:5.0f}"

    print("calls  bytes    ms | the peer's")
    for ask, (ours, peer) in costs.items():
        print(f"{shown(ours)} | {shown(peer)} | {ask}")
    ours, peer = (
        Cost(
            *(
                statistics.mean(values)
                for values in zip(*(vars(one).values() for one in side), strict=True)
            )
        )
        for side in zip(*costs.values(), strict=True)
    )
    print(f"{shown(ours)} | {shown(peer)} | The mean of {len(costs)} jobs")
    print(f"Calls a job {verdict(ours.calls, 1.25)}, kB a job {verdict(ours.size / 1000, 1)}")
    print(f"Of the peer's calls {verdict(ours.calls / peer.calls, 0.7)}")
    print(f"Of the peer's time {verdict(ours.ms / peer.ms, target)}")
