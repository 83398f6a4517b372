"""`./dev bench [SECTION...]`. docs/performance.md explains the method and holds the figures."""

import argparse
import importlib
import os
import platform

SECTIONS = (
    *("jobs", "fairness", "latency", "breakdown", "load", "proposals", "approval_page", "memory"),
    *("search", "drafts", "everyday", "roles", "sign_in", "scale", "audit_scale", "bridge_start"),
    *("contact_report", "evidence", "new_contacts", "audit_lock", "releases"),
)


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description="Default: latency.")
    parser.add_argument("sections", nargs="*", metavar=f"{{all,{','.join(SECTIONS)}}}")
    chosen = parser.parse_args().sections or ["latency"]
    chosen = SECTIONS if chosen == ["all"] else chosen
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, load {os.getloadavg()[0]:.1f}")
    for name in chosen:
        section = importlib.import_module(f"bench.{name}")
        print(f"\n== {name}: {section.__doc__.splitlines()[0]}", flush=True)
        section.main()


main()
