"""One proposal of 200 new contacts among 100,000, against plain creates, and its reply's size."""

import asyncio
import json
import random
import uuid

from bench.search import FIRST, SYLLABLES, grow
from bench.timing import interleave, verdict
from bench.work import PLENTY
from harness import Lab

STEPS, ROUNDS, PARTNER = 200, 3, "res.partner"
QUOTA = dict.fromkeys(("calls_per_minute", "rows_per_day", "lookups_per_day"), PLENTY)


def contacts(rng):
    """Named like those in the address book, so that many have a likely duplicate."""
    for _ in range(STEPS):
        family = "".join(rng.choices(SYLLABLES.split(","), k=4)).title()
        yield {
            "name": f"{rng.choice(FIRST.split(','))} {family}",
            "email": f"{uuid.uuid4().hex}@example.com",
            "phone": f"+1 415 555 {rng.randrange(10_000):04}",
        }


async def run(odoo):
    user, rng, sizes = odoo.make_user(["base.group_partner_manager"]), random.Random(0), []
    plain = odoo.rpc(user.login, user.password)
    agent = odoo.gateway(odoo.make_agent({"roles": ["steward"], "quota": QUOTA}, operator=user))

    def propose():
        steps = [{"op": "create", "model": PARTNER, "values": one} for one in contacts(rng)]
        return agent.call("erp_propose_changes", changes=steps, idempotency_key=uuid.uuid4().hex)

    def check_reply(reply):
        assert reply["steps"] == STEPS
        sizes.append(len(json.dumps(reply, separators=(",", ":"), ensure_ascii=False).encode()))

    def check_ids(ids):
        assert len(set(ids)) == STEPS

    contenders = {
        "one create of all": (lambda: plain(PARTNER, "create", list(contacts(rng))), check_ids),
        "a create for each": (
            lambda: [plain(PARTNER, "create", one) for one in contacts(rng)],
            check_ids,
        ),
        "proposal": (propose, check_reply),
    }
    timings = await interleave(contenders, ROUNDS, warm_up=1)
    ours = timings.pop("proposal").median
    print(f"The proposal takes {ours:.0f} ms. Its reply, in kB: {verdict(max(sizes) / 1000, 4)}")
    for name, timing in timings.items():
        print(f"{name}: {timing.median:.0f} ms, ratio {verdict(ours / timing.median, 3)}")


def main():
    with Lab() as lab:
        odoo = lab.serve()
        grow(odoo)
        asyncio.run(run(odoo))
