# A mixin comes before the models that inherit it.
from . import agent_key_choice
from . import (
    agent_access_check,
    agent_access_finding,
    agent_connect,
    agent_connect_role,
    agent_key_issue,
    agent_policy_export,
    agent_policy_import,
    agent_proposal_decision,
    agent_refusal,
    agent_trial,
    agent_trial_line,
    base_partner_merge_automatic_wizard,
)
