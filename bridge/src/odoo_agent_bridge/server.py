"""The MCP server, whichever transport carries it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.types import CallToolResult, TextContent

from . import __version__
from .gateway import Gateway
from .guidance import GUIDANCE
from .refusals import Refusal, to_text

Context = ServerRequestContext[Any]

PROMPT = types.Prompt(name="odoo_guidance", description="How to work with these Odoo tools.")


def build_server(gateway_for: Callable[[Context], Gateway]) -> Server[Any]:
    """A server that keeps nothing between requests: Odoo is asked every time."""
    no_templates = types.ListResourceTemplatesResult(resource_templates=[])

    async def list_tools(context: Context, _params: object) -> types.ListToolsResult:
        try:
            return types.ListToolsResult.model_validate(await gateway_for(context).list_tools())
        except Refusal as refused:
            # An empty list would pass for success and hide the reason.
            raise MCPError(types.INTERNAL_ERROR, str(refused), refused.body) from None

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> CallToolResult:
        try:
            result = await gateway_for(context).call_tool(params.name, params.arguments or {})
        except Refusal as refused:
            # Text alone: some clients check even an error against the output schema.
            return CallToolResult(content=[TextContent(text=to_text(refused.body))], is_error=True)
        # Both forms: some clients show the model only one of them.
        content = TextContent(text=to_text(result))
        return CallToolResult(content=[content], structured_content=result)

    return Server(
        "odoo-agent-bridge",
        version=__version__,
        instructions=GUIDANCE,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_always(types.ListPromptsResult(prompts=[PROMPT])),
        # Some clients ask for these unprompted, and show a refusal as a broken server.
        on_list_resources=_always(types.ListResourcesResult(resources=[])),
        on_list_resource_templates=_always(no_templates),
        on_get_prompt=_get_prompt,
        # Without this the SDK lists the tools before each call over HTTP: a second trip to Odoo.
        get_tool_input_schema=lambda _name: None,
    )


def _always(result: object) -> Callable[..., Awaitable[Any]]:
    return lambda *_: asyncio.sleep(0, result)


async def _get_prompt(_: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if params.name != PROMPT.name:
        raise MCPError(types.INVALID_PARAMS, f"Unknown prompt. The only one is {PROMPT.name}.")
    message = types.PromptMessage(role="user", content=TextContent(text=GUIDANCE))
    return types.GetPromptResult(description=PROMPT.description, messages=[message])
