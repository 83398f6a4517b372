"""Memory and time of the audit's export and of both verifiers, on a long audit.

    ./dev python tests/bench/audit_scale.py [ENTRIES]

Each figure is of a whole process. Idle is the same command on an audit of a few entries, and its
time is subtracted. The bare loops read the same rows or lines, and hash each as canonical JSON,
without comparing anything. It needs Linux.
"""

import hashlib
import io
import json
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from devtools.environments import bridge_executable
from harness import Lab

ENTRIES = 1_000_000
BATCH = 20_000
SECONDS_APART = 2
MAX_EXTRA_MEGABYTES = 100
MAX_RATIO = 2
# A typical read, with every hashed field.
ENTRY = {
    **dict.fromkeys(("sequence", "time", "call_id", "previous_hash")),
    **dict.fromkeys(("operator", "actor", "error", "proposal", "digest", "approver")),
    "version": 1,
    "event": "outcome",
    "session_id": "5f0c6f1e9a3b4d7c8e2f1a0b9c8d7e6f",
    "agent": "filler",
    "agent_ref": 1_000_000,
    "key": "oag_filler00",
    "company": "Filler Company",
    "company_ref": 1,
    "tool": "odoo_search_sale_order",
    "summary": '{"state":"sale","date_from":"2027-01-01","limit":20}',
    "status": "ok",
    "duration_ms": 12,
    "row_count": 20,
    "model": "sale.order",
    "record_ids": ",".join(map(str, range(1001, 1021))),
}
COLUMNS = ", ".join(f'"{name}"' for name in ENTRY)
# A child's peak memory starts at its parent's, so a small process stands in between.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
"""

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float = 0


def entry_hash(entry):
    return hashlib.sha256(canonical(entry).encode()).hexdigest()


def fill_audit(odoo, count):
    """Append `count` validly chained entries to a site's audit, with times that end now."""
    began = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    began -= timedelta(seconds=count * SECONDS_APART)
    with closing(odoo.connect()) as connection, connection, connection.cursor() as cursor:
        cursor.execute("LOCK TABLE agent_audit_lock IN EXCLUSIVE MODE")
        cursor.execute("SELECT sequence, hash FROM agent_audit ORDER BY sequence DESC LIMIT 1")
        head, previous = cursor.fetchone() or (0, "0" * 64)
        for first in range(1, count + 1, BATCH):
            rows = io.StringIO()
            for number in range(first, min(first + BATCH, count + 1)):
                entry = ENTRY | {
                    "sequence": head + number,
                    "time": f"{(began + timedelta(seconds=number * SECONDS_APART)).isoformat()}Z",
                    "call_id": f"{head + number:028x}",
                    "previous_hash": previous,
                }
                previous = entry_hash(entry)
                cells = ["" if value is None else str(value) for value in entry.values()]
                rows.write("\t".join([*cells, previous]) + "\n")
            rows.seek(0)
            cursor.copy_expert(f"COPY agent_audit ({COLUMNS}, hash) FROM STDIN NULL ''", rows)
        cursor.execute("ANALYZE agent_audit")


def run(command, env=None):
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *command], env=env)
    return Cost(time.perf_counter() - began, *map(float, printed.split()))


def commands(odoo, file):
    installation = odoo.server.installation

    def gateway(*arguments):
        return run(installation.on(odoo.db, "agent_gateway", *arguments), installation.env)

    return {
        "export-audit": gateway("export-audit", file),
        "verify-audit": gateway("verify-audit"),
        "bridge verify-audit": run([bridge_executable(), "verify-audit", file]),
    }


def stored_entries(odoo):
    columns = COLUMNS.replace('"time"', "replace(time::text, ' ', 'T') || 'Z'")
    with closing(odoo.connect()) as connection, connection.cursor("bare") as cursor:
        cursor.execute(f"SELECT {columns} FROM agent_audit ORDER BY sequence")
        for row in cursor:
            yield dict(zip(ENTRY, row, strict=True))


def exported_entries(file):
    with file.open() as lines:
        for line in lines:
            entry = json.loads(line)
            del entry["hash"], entry["export_end"]
            yield entry


def bare_loop(entries):
    began, cpu_began = time.perf_counter(), time.process_time()
    for entry in entries:
        entry_hash(entry)
    return Cost(time.perf_counter() - began, time.process_time() - cpu_began)


def report(name, idle, full, bare):
    """Print one command's figures, and return whether they are within the targets."""
    seconds, cpu, extra = (a - b for a, b in zip(full, idle, strict=True))
    print(f"{name}: {idle.megabytes:.0f} MB idle {extra:+.0f}, {seconds:.1f} s, CPU {cpu:.1f} s")
    if bare:
        print(
            f"  bare loop {bare.seconds:.1f} s, CPU {bare.cpu_seconds:.1f} s:"
            f" ratio {seconds / bare.seconds:.2f}, CPU {cpu / bare.cpu_seconds:.2f}"
        )
    return extra <= MAX_EXTRA_MEGABYTES and (not bare or cpu <= MAX_RATIO * bare.cpu_seconds)


def main(count=ENTRIES):
    with Lab() as lab, TemporaryDirectory() as folder:
        odoo, file = lab.serve(), Path(folder, "audit.jsonl")
        idle = commands(odoo, file)
        fill_audit(odoo, count)
        full = commands(odoo, file)
        bare = {
            "verify-audit": bare_loop(stored_entries(odoo)),
            "bridge verify-audit": bare_loop(exported_entries(file)),
        }
        print(f"Odoo {odoo.version}, {count:,} entries, {file.stat().st_size / 1e6:.0f} MB file")
    within = [report(name, idle[name], full[name], bare.get(name)) for name in full]
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
