from . import agent_pack_account
