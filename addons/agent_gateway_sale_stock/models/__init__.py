from . import agent_agent, agent_drafting
