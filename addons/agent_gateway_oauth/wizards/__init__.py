from . import agent_connect, agent_connector
