from . import (
    agent_agent,
    agent_credential,
    agent_key,
    agent_oauth_client,
    agent_oauth_token,
    res_config_settings,
    res_users,
)
