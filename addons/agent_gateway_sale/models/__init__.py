from . import agent_agent, sale_order
