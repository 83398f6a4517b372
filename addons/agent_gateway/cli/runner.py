"""Parses the command line, opens the database, and runs one subcommand as the superuser."""

import argparse
import sys

import psycopg2
from odoo import api
from odoo.api import SUPERUSER_ID
from odoo.exceptions import UserError
from odoo.modules.registry import Registry
from odoo.tools import config

from . import audit, keys, policies, proposals

_FAMILIES = (policies, keys, proposals, audit)


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="odoo-bin agent_gateway",
        epilog="Odoo's own options, such as -c FILE and -d DATABASE, follow the subcommand's.",
    )
    subcommands = parser.add_subparsers(required=True, metavar="SUBCOMMAND")
    for family in _FAMILIES:
        family.declare(subcommands)
    options, odoo_args = parser.parse_known_args(args)
    # A logfile or level in the configuration is the server's. Results alone go to stdout.
    config.parse_config(["--log-level=warn", *odoo_args], setup_logging=True)
    names = config["db_name"] or []
    databases = names.split(",") if isinstance(names, str) else names
    if len(databases) != 1:
        parser.error("name one database with -d")
    try:
        registry = Registry(databases[0])
        if "agent.agent" not in registry:
            raise UserError(f"agent_gateway is not installed in {databases[0]}.")
        with registry.cursor() as cr:
            status = options.run(api.Environment(cr, SUPERUSER_ID, {}), options)
        registry.signal_changes()
    except (UserError, OSError, psycopg2.OperationalError) as error:
        print(error, file=sys.stderr)
        return 1
    return int(status or 0)
