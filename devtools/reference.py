"""docs/tools.md, written from the schemas that the addons publish."""

import json
from collections.abc import Iterator
from typing import Any

from devtools.addons import PRODUCT_FOLDERS, addon_names
from devtools.console import DevError, say
from devtools.installation import Installation, open_installation
from devtools.places import ROOT
from devtools.templates import addons_template

Json = dict[str, Any]

PAGE = ROOT / "docs/tools.md"
_LIST_TOOLS = """
import json
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
print(json.dumps([
    {**tool.published(), "inputSchema": tool.arguments.schema,
     "addon": env[tool.pack]._original_module}
    for tool in installed(env).tools.values()
]))
"""
_INTRODUCTION = """# Tool reference

`./dev tools` writes this page from the tools' schemas, and a test keeps the two alike.

An agent is offered only the tools that its policy grants. Level 0 reads; level 1 writes a draft or
a proposal. Every result also names its `company`, and may have `chosen`, `masked_values`,
[`labels`, `view` and `notes`](questions.md#what-a-reply-says-about-itself). A field that the policy
denies is left out of a result, and one that it masks comes masked. The bounds below always hold,
though a client is told only the narrow ones. [Writing a pack](extending.md) says how to add a tool.
"""
_BOUNDS = {
    "minimum": "from {}",
    "maximum": "up to {:,}",
    "maxLength": "up to {:,} characters",
    "maxItems": "up to {:,} items",
}
_LARGEST_ID = 2**31 - 1


def tools(arguments: list[str]) -> int:
    """Write docs/tools.md from the tools' schemas."""
    if arguments:
        raise DevError("./dev tools takes no arguments.")
    with open_installation() as odoo, odoo.scratch(addons_template(odoo)) as database:
        PAGE.write_text(page(odoo, database))
    say(f"Wrote {PAGE.relative_to(ROOT)}")
    return 0


def page(odoo: Installation, database: str) -> str:
    """The reference of the product's own tools, without those of examples and tests."""
    found = json.loads(odoo.shell(database, _LIST_TOOLS))
    own = [tool for tool in found if tool["addon"] in addon_names(PRODUCT_FOLDERS)]
    own.sort(key=lambda tool: (not tool["name"].startswith("odoo_"), _level(tool)))
    index = [(f"[`{t['name']}`](#{t['name']})", _level(t), f"`{t['addon']}`") for t in own]
    return "\n".join([_INTRODUCTION, _table(("Tool", "Level", "Addon"), index), *map(_tool, own)])


def _level(tool: Json) -> str:
    return "0" if tool["annotations"]["readOnlyHint"] else "1"


def _tool(tool: Json) -> str:
    results = [
        (f"`{name}`", schema["type"], schema.get("description", ""))
        for name, schema in tool["outputSchema"]["properties"].items()
        if name not in ("company", "chosen", "masked_values", "labels", "view", "notes")
    ]
    header = ("Argument", "Required", "Type", "Meaning")
    return "\n".join(
        [
            f"## {tool['name']}\n\n{tool['description']}\n",
            _table(header, list(_arguments(tool["inputSchema"]))),
            _table(("Result", "Type", "Holds"), results),
        ]
    )


def _arguments(schema: Json, prefix: str = "") -> Iterator[tuple[str, ...]]:
    for name, own in schema["properties"].items():
        required = "yes" if name in schema.get("required", ()) else ""
        yield f"`{prefix}{name}`", required, _type(own), own.get("description", "")
        if "properties" in own.get("items", {}):
            yield from _arguments(own["items"], f"{prefix}{name}[].")


def _type(schema: Json) -> str:
    if "enum" in schema:
        return " / ".join(f"`{value}`" for value in schema["enum"])
    if schema.get("maximum") == _LARGEST_ID:
        return "id"
    if schema.get("format") == "date":
        return "day, `YYYY-MM-DD`"
    kind = "JSON text" if "contentMediaType" in schema else schema["type"]
    if "items" in schema:
        kind = f"list of {_type(schema['items'])}"
    return ", ".join(
        [kind, *(text.format(schema[k]) for k, text in _BOUNDS.items() if k in schema)]
    )


def _table(header: tuple[str, ...], rows: list[Any]) -> str:
    cells = ([cell.replace("|", "\\|") for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *cells))
