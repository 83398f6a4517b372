"""A note and a reminder against the plain calls, and a list of changes against its length."""

import asyncio
import uuid

from bench.timing import interleave, verdict
from bench.work import POLICY, Work, content
from harness import Lab

ROUNDS, LIST_ROUNDS = 200, 10
STEPS = (20, 200)
RULE = {"read": ["name", "function"], "write": ["function"], "chatter": ["note", "activity"]}
TOOLS = ["odoo_log_note", "odoo_schedule_activity", "erp_propose_changes"]


def is_id(value):
    assert (value[0] if isinstance(value, list) else value) > 0


async def chatter(work, client):
    partner, text, due = work.customer, "Called about the chairs.", "2099-01-01"
    record = {"model": "res.partner", "id": partner}
    on = {"res_model_id": work.odoo.admin.ref("base.model_res_partner"), "res_id": partner}
    activity = {**work.activity, **on, "summary": text, "date_deadline": due}

    def ours(tool, **arguments):
        return client.call_tool(tool, {**record, **arguments, "idempotency_key": uuid.uuid4().hex})

    pairs = {
        "A note": (
            lambda: work.plain(
                "res.partner", "message_post", [partner], body=text, message_type="comment"
            ),
            lambda: ours("odoo_log_note", text=text),
            lambda answer: is_id(content(answer)["message_id"]),
        ),
        "A reminder": (
            lambda: work.plain("mail.activity", "create", activity),
            lambda: ours("odoo_schedule_activity", summary=text, due=due),
            lambda answer: is_id(content(answer)["activity"]["id"]),
        ),
    }
    for name, (plain, gated, check) in pairs.items():
        timings = await interleave({"plain": (plain, is_id), "ours": (gated, check)}, ROUNDS)
        ratio = verdict(timings["ours"].median / timings["plain"].median, 1.3)
        print(f"{name:11} plain {timings['plain']}, ours {timings['ours']}, ratio {ratio}")


async def lists(work, client):
    ids = work.odoo.admin("res.partner", "create", [{"name": f"P{n}"} for n in range(max(STEPS))])

    def contender(size):
        def propose():
            write = {"op": "write", "model": "res.partner"}
            steps = [{**write, "id": i, "values": {"function": uuid.uuid4().hex}} for i in ids]
            return client.call_tool("erp_propose_changes", {"changes": steps[:size]})

        def check(answer):
            reply = content(answer)
            assert reply.get("steps", len(reply["diff"])) == size

        return propose, check

    short, long = (await interleave({n: contender(n) for n in STEPS}, LIST_ROUNDS)).values()
    ratio = verdict(long.median / short.median, 12)
    print(f"{STEPS[0]} steps {short}, {STEPS[1]} steps {long}, ratio {ratio}")


async def run(work):
    policy = {**POLICY, "tools": TOOLS, "models": {"res.partner": RULE}}
    async with work.bridge(work.odoo.make_agent(policy, operator=work.user)) as client:
        await chatter(work, client)
        await lists(work, client)


def main():
    with Lab() as lab:
        asyncio.run(run(Work(lab.serve())))
