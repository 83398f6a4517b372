"""An agent without MCP: OpenAI's Responses API, with the gateway's tools as functions.

Needs `pip install openai`, OPENAI_API_KEY, and the bridge on PATH with its ODOO_* settings:

    python examples/openai_loop.py MODEL "Which customers are in Portugal?"
"""

import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from odoo_agent_bridge.guidance import GUIDANCE

MAX_TURNS = 10


def bridge(*words: str, stdin: str = "") -> str:
    """Run the bridge. A refusal (exit status 1) is JSON too, and is meant for the model."""
    done = subprocess.run(
        ["odoo-agent-bridge", *words],
        input=stdin,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=False,
    )
    if done.returncode > 1:
        done.check_returncode()
    return done.stdout


def answer(create_response: Callable[..., Any], model: str, question: str) -> str:
    """Let the model call tools until it answers in words."""
    tools = json.loads(bridge("tools", "--format", "openai"))
    if not isinstance(tools, list):
        raise SystemExit(tools["message"])
    items: list[Any] = [{"role": "user", "content": question}]
    for _ in range(MAX_TURNS):
        response = create_response(model=model, instructions=GUIDANCE, tools=tools, input=items)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return str(response.output_text)
        items += response.output
        for call in calls:
            # After "--" and on stdin, what the model wrote cannot be taken for an option.
            text = bridge("call", "--", call.name, "-", stdin=call.arguments)
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": text})
    raise SystemExit(f"No answer after {MAX_TURNS} turns.")


if __name__ == "__main__":
    from openai import OpenAI  # type: ignore[import-not-found]

    print(answer(OpenAI().responses.create, model=sys.argv[1], question=sys.argv[2]))
