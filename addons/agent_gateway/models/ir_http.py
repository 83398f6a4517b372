"""Tells the web client on which forms to look for a waiting proposal."""

from odoo import models

from ..kernel.core.canonical import Json
from ..kernel.declarations.installed import installed
from ..kernel.policy import meaning


class Http(models.AbstractModel):
    _inherit = "ir.http"

    def session_info(self) -> Json:
        info: Json = super().session_info()
        if self.env.uid and self.env.user._is_internal():
            info["agent_gateway_models"] = self._agent_gateway_models()
        return info

    def _agent_gateway_models(self) -> list[str]:
        """Those that an agent could propose a change to. Other forms ask nothing."""
        # sudo: only the names of models are used, and none is tied to an agent.
        rules = self.env["agent.model.rule"].sudo()._read_group([], ["model_id"])
        names = {model.model for (model,) in rules if model.model in self.env}
        for model in [self.env[name] for name in names]:
            names.update(model._inherits, (f.comodel_name for f in meaning.parent_fields(model)))
        return sorted(names.union(spec.model for spec in installed(self.env).documents.values()))
