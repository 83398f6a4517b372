"""Start-up time and memory of the bridge, against an empty server of the same SDK.

Run it with the Python that the bridge is installed in. It needs Linux, and no Odoo: the bridge
does not contact Odoo before the first request for tools.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 21
EMPTY_SERVER = """
import asyncio
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def main():
    server = Server("empty")
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""
COMMANDS = {
    "empty server": [sys.executable, "-c", EMPTY_SERVER],
    "bridge": [str(Path(sys.executable).with_name("odoo-agent-bridge"))],
}
SETTINGS = {"ODOO_URL": "http://127.0.0.1", "ODOO_DB": "unused", "ODOO_API_KEY": "unused"}
CLIENT = {"name": "bench", "version": "1"}
PARAMS = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}
INITIALIZE = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": PARAMS})


def start(command):
    """Seconds from launch to the answer to `initialize`, and peak resident megabytes by then."""
    began, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, env=os.environ | SETTINGS
    ) as server:
        print(INITIALIZE, file=server.stdin, flush=True)
        assert "serverInfo" in json.loads(server.stdout.readline())["result"]
        seconds = time.perf_counter() - began
        status = Path(f"/proc/{server.pid}/status").read_text()
    return seconds, int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def main():
    runs = {name: [] for name in COMMANDS}
    for _ in range(ROUNDS):
        for name, command in COMMANDS.items():
            runs[name].append(start(command))
    for name, results in runs.items():
        seconds, megabytes = zip(*results, strict=True)
        print(f"{name}: median {statistics.median(seconds):.2f} s, peak {max(megabytes):.0f} MB")
    pairs = zip(runs["bridge"], runs["empty server"], strict=True)
    ratio = statistics.median(ours[0] / empty[0] for ours, empty in pairs)
    print(f"median ratio of {ROUNDS} interleaved pairs: {ratio:.2f}")


if __name__ == "__main__":
    main()
