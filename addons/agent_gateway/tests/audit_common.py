"""A test case with an audit folder of its own, and a database administrator's powers."""

import shutil
import tempfile
from pathlib import Path

from odoo.addons.agent_gateway.kernel.audit import outbox
from odoo.addons.agent_gateway.kernel.audit.notary import FOLDER_OPTION, CheckpointSigner
from odoo.tools import config

from .common import ProposalCase


class AuditCase(ProposalCase):
    def setUp(self):
        super().setUp()
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        config[FOLDER_OPTION] = str(self.scratch)
        self.addCleanup(config.__setitem__, FOLDER_OPTION, None)
        self.audit, self.notary = self.env["agent.audit"], CheckpointSigner(self.env)
        self.folder = self.notary.folder
        outbox.deliver(self.env)

    def read(self, key=None, **arguments):
        arguments = {"model": "res.partner", "domain": [["name", "=", "Ada Buyer"]], **arguments}
        return self.call(key or self.key, "erp_search_read", **arguments)

    def head(self):
        self.env.invalidate_all()
        return self.audit.search([], limit=1)

    def beneath_the_trigger(self, query, *params):
        self.cr.execute("ALTER TABLE agent_audit DISABLE TRIGGER USER")
        self.cr.execute(query, params)
        self.cr.execute("ALTER TABLE agent_audit ENABLE TRIGGER USER")
        self.env.invalidate_all()
