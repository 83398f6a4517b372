"""Starts databases, servers and clusters, and removes them all at the end."""

import os
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Self

from devtools.installation import open_installation, scratch_name
from devtools.places import ROOT
from devtools.postgres import Cluster
from devtools.server import Server
from devtools.templates import TEMPLATE_VARIABLE, addons_template, base_database
from harness.site import Site


class Lab:
    """`with Lab() as lab: odoo = lab.serve()`

    With `own_cluster`, everything runs on a new PostgreSQL cluster, which can be restarted
    or crashed without harm to other tests.
    """

    def __init__(self, *, own_cluster: bool = False) -> None:
        self._own_cluster = own_cluster

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.installation = self._shared = stack.enter_context(open_installation())
            if self._own_cluster:
                cluster = Cluster(scratch_name())
                cluster.start()
                stack.callback(cluster.destroy)
                self.installation = replace(self.installation, cluster=cluster)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        self._stack.close()

    @cached_property
    def template(self) -> str:
        return os.environ.get(TEMPLATE_VARIABLE) or addons_template(self._shared, exact=False)

    def database(self, *, addons: bool = True) -> str:
        """A fresh database with Odoo's demo data, with or without this checkout's addons."""
        template = self.template if addons else base_database(self._shared)
        if template not in self.installation.cluster.databases():
            with NamedTemporaryFile() as dump:
                self._shared.cluster.dump(template, Path(dump.name))
                self.installation.cluster.restore(template, Path(dump.name))
        return self._stack.enter_context(self.installation.scratch(template))

    def serve(self, *databases: str, shipped_config: bool = False, **options: object) -> Site:
        """Start a server on the databases, or on a fresh one, and return the first one's site.

        `options` are lines of Odoo's configuration file, such as `workers=2`. Scheduled jobs run
        only with `max_cron_threads=1`. `shipped_config` starts from the project's odoo.conf.
        """
        databases = databases or (self.database(),)
        server = Server(
            self.installation,
            scratch_name(),
            databases,
            options={"max_cron_threads": 0, **options},
            base_config=ROOT / "odoo.conf" if shipped_config else None,
        )
        server.start()
        self._stack.callback(server.kill)
        site = Site(server, databases[0])
        # Links that Odoo builds must lead to this server.
        site.admin("ir.config_parameter", "set_param", "web.base.url", site.url)
        return site
