"""The audit of a running site: its scheduled jobs, and both verifiers."""

import subprocess
from pathlib import Path

from devtools.environments import bridge_executable
from harness.site import Site


def run_job(odoo: Site, name: str, code: str | None = None) -> None:
    """Run one of the addon's scheduled jobs now, with other `code` if given."""
    job = odoo.admin.ref(f"agent_gateway.{name}")
    if code:
        odoo.admin("ir.cron", "write", [job], {"code": code})
    odoo.admin("ir.cron", "method_direct_trigger", [job])


def reconcile(odoo: Site) -> None:
    """The upkeep job, without its usual patience for calls that may still be running."""
    run_job(odoo, "cron_audit_upkeep", "model._run(grace_seconds=0)")


def verification(odoo: Site) -> str:
    """What the Verify button says, which spares the start of a command."""
    notice = odoo.admin("agent.audit", "action_verify", [])["params"]
    return f"{notice['title']}: {notice['message']}"


def verify_file(file: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """The bridge's `verify-audit`, with no Odoo settings in its environment."""
    command = [bridge_executable(), "verify-audit", file, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False, env={})
