"""What the gateway publishes suits every client, by our own rules and by the MCP project's."""

import json
import re

import jsonschema
import pytest

from harness.bridge import http_bridge, proxy, run_bridge, settings
from harness.outside import checker

TYPES = ("object", "array", "string", "integer", "number", "boolean")
KEYWORDS = {
    *("type", "description", "properties", "required", "additionalProperties", "items", "enum"),
    *("default", "format", "pattern", "minimum", "maximum", "exclusiveMinimum"),
    *("minLength", "maxLength", "minItems", "maxItems", "contentMediaType"),
}
NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "prompts-list",
    "dns-rebinding-protection",
    "http-header-validation",
]


@pytest.fixture(scope="module")
def every_tool(odoo):
    field = odoo.admin("agent.tool.rule", "fields_get", ["tool"], ["selection"])["tool"]
    return sorted(name for name, _ in field["selection"])


@pytest.fixture(scope="module")
def env(odoo, every_tool):
    rule = {"read": ["name", "function"], "write": ["function"], "create": ["name"]}
    deals = {"actions": ["won"], "chatter": ["read", "attachments", "note", "activity"]}
    deals["chatter"] += ["attach", "message"]
    rules = {"res.partner": rule, "crm.lead": deals}
    policy = {"mode": "read-write", "tools": every_tool, "models": rules}
    return settings(odoo, odoo.make_agent(policy))


@pytest.fixture(scope="module")
def url(env):
    """The checkers send no header of their own, so a proxy adds the key."""
    bearer = {"Authorization": f"Bearer {env['ODOO_API_KEY']}"}
    with http_bridge(env) as bridge, proxy(bridge.url, bearer) as front:
        yield f"{front.url}/mcp"


def parts(schema):
    yield schema
    for part in schema.get("properties", {}).values():
        yield from parts(part)
    if "items" in schema:
        yield from parts(schema["items"])


def test_every_input_schema_keeps_to_the_portable_subset(env, every_tool):
    tools = json.loads(run_bridge(env, "tools").stdout)
    assert sorted(tool["name"] for tool in tools) == every_tool
    for tool in tools:
        assert NAME.fullmatch(tool["name"])
        assert tool["inputSchema"]["type"] == tool["outputSchema"]["type"] == "object"
        hints = {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
        assert hints <= set(tool["annotations"])
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        for part in parts(tool["inputSchema"]):
            assert set(part) <= KEYWORDS, tool["name"]
            assert part["type"] in TYPES, tool["name"]
            assert (part["type"] == "array") == ("items" in part), tool["name"]
            assert all(isinstance(choice, str) and choice for choice in part.get("enum", ()))
            if part["type"] == "object":
                assert part["additionalProperties"] is False, tool["name"]
                assert set(part.get("required", ())) <= set(part["properties"])
                assert all(NAME.fullmatch(name) for name in part["properties"])


def test_the_openai_export_requires_everything_and_lets_only_the_optional_be_null(env):
    tools = json.loads(run_bridge(env, "tools").stdout)
    functions = json.loads(run_bridge(env, "tools", "--format", "openai").stdout)
    assert tools
    for tool, function in zip(tools, functions, strict=True):
        assert (function["type"], function["name"]) == ("function", tool["name"])
        assert function["strict"] is True
        pairs = zip(parts(tool["inputSchema"]), parts(function["parameters"]), strict=True)
        for portable, strict in pairs:
            assert not {"default", "maxLength", "contentMediaType"} & set(strict)
            if "properties" in strict:
                assert strict["required"] == list(portable["properties"])
                assert strict["additionalProperties"] is False
                for name, part in strict["properties"].items():
                    nullable = jsonschema.Draft202012Validator(part).is_valid(None)
                    assert nullable == (name not in portable.get("required", ()))


@pytest.mark.slow
def test_the_inspectors_strict_lint_finds_nothing(url, every_tool, tmp_path):
    words = ["--cli", url, "--method", "tools/list", "--strict"]
    done = checker("mcp-inspector", *words, home=tmp_path)
    assert done.returncode == 0, done.stderr
    assert sorted(tool["name"] for tool in json.loads(done.stdout)["tools"]) == every_tool
    assert "inputSchema" not in done.stderr, done.stderr


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_of_the_conformance_suite_passes(url, scenario, tmp_path):
    done = checker("conformance", "server", "--url", url, "--scenario", scenario, home=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed", done.stdout), done.stdout
