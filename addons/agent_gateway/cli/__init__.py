from . import agent_gateway
