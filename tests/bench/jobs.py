"""Everyday requests across the roles: calls, bytes and time, beside the peer's shortest route."""

import statistics
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import yaml

from bench.jobs_clients import Cost, Ours, Peer
from bench.jobs_data import Books
from bench.jobs_list import JOBS, NOTHING
from bench.latency import peer_command, peer_settings
from bench.timing import verdict
from harness import Lab
from harness.clients import McpClient
from harness.web_session import WebSession

ROUNDS = 5
WRITING = {
    "ODOO_MCP_ENABLE_WRITES": "1",
    "ODOO_MCP_ALLOW_UNKNOWN_METHODS": "1",
    "MCP_CHATTER_DIRECT": "1",
}


def our_clients(stack, books):
    """One agent for each role, with its preset as it comes."""
    odoo, clients = books.odoo, {}
    person = WebSession(odoo, books.user.login, books.user.password)
    for role in dict.fromkeys(job.role for job in JOBS):
        odoo.import_policy(yaml.safe_load(odoo.cli("preset", role, "--name", role).stdout))
        clients[role] = Ours(
            stack.enter_context(odoo.mcp(odoo.issue_key(role, books.user))), person
        )
    return clients


def peer_client(stack, books):
    env = peer_settings(books.odoo, books.user, stack.enter_context(TemporaryDirectory()))
    quiet = ["-c", 'cd "$HOME" && exec "$0" 2>/dev/null', peer_command()]
    return Peer(stack.enter_context(McpClient("/bin/sh", "", "", "", env | WRITING, quiet)))


def do(job, route, client, books):
    client.cost = Cost()
    answer, own = route(client), job.odoo(books)
    assert own not in NOTHING, f"{job.ask} Odoo has no answer, so nothing would be checked."
    assert (job.wanted or answer) == own, f"{job.ask} {job.wanted or answer} is not {own}"
    return client.cost


def main():
    with Lab() as lab, ExitStack() as stack:
        here, there = Books(lab.serve()), Books(lab.serve())
        ours, peer = our_clients(stack, here), peer_client(stack, there)
        costs = {job.ask: ([], []) for job in JOBS}
        for _ in range(1 + ROUNDS):
            here.begin_round()
            there.begin_round()
            for job in JOBS:
                costs[job.ask][0].append(do(job, job.ours, ours[job.role], here))
                costs[job.ask][1].append(do(job, job.peer, peer, there))
    report({ask: [typical(rounds[1:]) for rounds in both] for ask, both in costs.items()})


def typical(rounds):
    return Cost(
        *(
            statistics.median(values)
            for values in zip(*(vars(one).values() for one in rounds), strict=True)
        )
    )


def report(costs):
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
    print(f"Of the peer's time {verdict(ours.ms / peer.ms, 1)}")
