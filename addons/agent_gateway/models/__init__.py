from . import agent_sealed, agent_inert_export, agent_secret, agent_agent
from ..agents import identity
from ..policy import document
from . import agent_audit, agent_audit_lock, agent_audit_notary
from ..audit import archive, screens
from . import agent_audit_outbox, agent_audit_upkeep, agent_counter
from ..pipeline import calls, recorder
from . import agent_key
from ..agents import expiry, overview
from ..declarations import preset
from ..policy import files
from . import agent_policy_part, agent_field_rule, agent_model_rule, agent_tool_rule, agent_proposal
from ..proposals import applying, deciding, filing, review
from . import agent_receipt, agent_write_ledger
from . import ir_actions, res_company, res_config_settings, res_groups, res_users
