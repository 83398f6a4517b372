from . import agent_access_check, agent_key_issue, agent_policy_import, agent_proposal_decision
from . import agent_connect, agent_trial
