"""An empty table, whose lock puts the audit's writers in single file.

LOCK TABLE takes no snapshot, unlike an advisory lock's SELECT. A transaction that begins with it
therefore sees the newest entry at Odoo's usual isolation level, and never fails to serialise. The
audit's own table would not do, since its lock would also wait for vacuum.
"""

from odoo import models


class AuditLock(models.Model):
    _name = "agent.audit.lock"
    _inherit = ["agent.protected"]
    _description = "Agent Audit Lock"
    _log_access = False
