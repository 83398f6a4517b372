"""A search among 100,000 contacts, against Odoo's own name_search."""

import asyncio
from contextlib import closing
from pathlib import Path

from bench.scale import clone
from bench.timing import interleave, verdict
from bench.work import PLENTY
from harness import Lab

CONTACTS, ROUNDS = 100_000, 20
FIRST = "Anna,Bruno,Chloé,David,Elena,Farid,Grace,Hugo,Inês,Jonas,Karin,Liam,Marta"
SYLLABLES = "ba,cor,dan,el,fi,gar,hol,ing,jo,ker,lu,man,nor,os,per,ri,son,tal,ver,wick,zu"
POLICY = {
    "tools": ["odoo_search_partner"],
    "quota": dict.fromkeys(("calls_per_minute", "rows_per_day"), PLENTY),
}
# What is typed, the key that must hold the rows, and the target.
QUERIES = (
    ("Ready Mat", "partners", 1.5),
    ("Fletcher", "partners", 1.5),
    ("Douglas Fletcher", "partners", 1.5),
    ("Marta", "partners", 1.5),
    ("Redy Mat", "did_you_mean", 5),
    ("Duglas Flecher", "did_you_mean", 5),
)


def pick(listed, divisor):
    items = listed.split(",")
    return f"(string_to_array('{listed}', ','))[1 + mod(n / {divisor}, {len(items)})]"


def grow(odoo):
    family = " || ".join(pick(SYLLABLES, divisor) for divisor in (13, 13 * 21, 13 * 21 * 21))
    name, email = f"{pick(FIRST, 1)} || ' ' || initcap({family})", "'c' || n || '@example.com'"
    changed = {"name": name, "complete_name": name, "email": email, "email_normalized": email}
    with closing(odoo.connect()) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        clone(cursor, "res_partner", odoo.admin.ref("base.res_partner_3"), CONTACTS, changed)
        cursor.execute("VACUUM ANALYZE res_partner")


def peak_mb(odoo):
    status = Path(f"/proc/{odoo.worker_pids()[0]}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def found(rows):
    assert rows


async def run(odoo):
    user = odoo.make_user(["base.group_user"])
    plain, agent = odoo.rpc(user.login, user.password), odoo.gateway(odoo.make_agent(POLICY))
    peaks = []
    for text, key, target in QUERIES:
        contenders = {
            "plain": (
                lambda text=text: plain("res.partner", "name_search", text, limit=50),
                found if key == "partners" else list,
            ),
            "ours": (lambda t=text, k=key: agent.call("odoo_search_partner", query=t)[k], found),
        }
        theirs, ours = (await interleave(contenders, ROUNDS)).values()
        ratio = verdict(ours.median / theirs.median, target)
        print(f"{text:17} name_search {theirs.median:6.1f} ms, ours {ours}, ratio {ratio}")
        peaks.append(peak_mb(odoo))
    print(f"The worker's peak: {peaks[0]:.0f} MB after the first, {peaks[-1]:.0f} MB at the end")


def main():
    with Lab() as lab:
        odoo = lab.serve(workers=1)
        grow(odoo)
        asyncio.run(run(odoo))
