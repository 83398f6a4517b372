from . import agent_pack_project
