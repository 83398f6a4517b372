from . import agent_agent, agent_preset, sale_order
