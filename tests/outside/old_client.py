"""A client on the SDK's 1.x series: `old_client.py TARGET TOOL JSON` prints what it saw.

TARGET is the bridge's executable or its URL. The key is in ODOO_API_KEY either way.
"""

import asyncio
import json
import os
import sys
from importlib.metadata import version

import httpx
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client


async def main(target, tool, arguments):
    headers = {"Authorization": f"Bearer {os.environ['ODOO_API_KEY']}"}
    async with httpx.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
        if target.startswith("http"):
            transport = streamable_http_client(target, http_client=http)
        else:
            transport = stdio_client(StdioServerParameters(command=target, env=dict(os.environ)))
        async with transport as streams, ClientSession(*streams[:2]) as session:
            await session.initialize()
            seen = {
                "sdk": version("mcp"),
                "tools": [listed.name for listed in (await session.list_tools()).tools],
                "result": (await session.call_tool(tool, json.loads(arguments))).structuredContent,
                "refused": (await session.call_tool("no_such_tool", {})).isError,
            }
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
