from . import agent_pack_crm
