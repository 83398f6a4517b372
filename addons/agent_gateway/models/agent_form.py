"""Keeps the layouts of forms in the cache that Odoo empties whenever a view changes."""

from odoo import models
from odoo.tools import ormcache

from ..kernel.executor import layout


class Form(models.AbstractModel):
    _name = "agent.form"
    _description = "Agent Gateway Form Layout"

    @ormcache("model", "self.env.user._get_group_ids()", "self.env.company.id", cache="templates")
    def _layout(self, model: str) -> layout.Layout:
        return layout.of(self.env[model])
