"""The command ``odoo-agent-bridge``. Only ``serve`` imports the SDK, which is slow to load."""

import argparse
import asyncio
import json
import logging
import os
import re
import sys
import uuid
from collections.abc import Callable
from pathlib import Path

from . import __version__, discovery
from .audit import Fault, verify
from .configuration import CLIENTS, print_configuration
from .gateway import Gateway
from .openai import as_function
from .refusals import TEXTS, Refusal, refusal, to_text
from .settings import SettingsError, read_settings, required

DEFAULT_ADDRESS = "127.0.0.1:8765"


def main() -> int:
    """Exit with 0 for success, 1 for a refusal and 2 for a wrong command line or setting."""
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    options = _parser().parse_args(words)
    # JSON is UTF-8 with plain line ends, whatever the platform's habit.
    sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    handler = logging.StreamHandler()
    handler.setFormatter(_KeylessFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level="DEBUG" if options.debug else "WARNING", handlers=[handler])
    # The other commands print their refusal; only a server needs it in the log.
    logging.getLogger(refusal.__module__).disabled = options.run is not _serve
    try:
        return options.run(options) or 0
    except SettingsError as error:
        print(error, file=sys.stderr)
        return 2
    except Refusal as refused:
        cause = refused.body.get("cause") or refused.body.get("error")
        print(f"FAILED ({cause}): {refused}" if options.run is _doctor else to_text(refused.body))
        return 1
    except KeyboardInterrupt:
        return 130


class _KeylessFormatter(logging.Formatter):
    """Libraries quote what they are sent, and a caller may put a key in a URL or a message."""

    def format(self, record: logging.LogRecord) -> str:
        # pydantic shortens the input that it quotes, which can part a key from its prefix.
        return re.sub(r"(oag[a-z]?_)[\w-]+|(input_value=).*", r"\1\2***", super().format(record))


def _parser() -> argparse.ArgumentParser:
    about = {"description": "Connect an AI agent to Odoo.", "epilog": TEXTS["settings"]}
    parser = argparse.ArgumentParser("odoo-agent-bridge", **about)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> Callable[..., object]:
        added = commands.add_parser(name, help=summary, description=summary, epilog=parser.epilog)
        added.add_argument("--debug", action="store_true", help="log in detail to stderr")
        added.set_defaults(run=run)
        return added.add_argument

    add = command("serve", _serve, "serve MCP, over stdio unless --http is given (the default)")
    where = f"serve /mcp here (default {DEFAULT_ADDRESS}); the bearer token is the key"
    add(
        "--http", nargs="?", const=DEFAULT_ADDRESS, type=_address, metavar="[HOST:]PORT", help=where
    )
    hosts = "accept this name in Host and Origin, besides loopback; may be repeated"
    add("--allow-host", action="append", default=[], metavar="NAME", help=hosts)
    add("--public-url", metavar="URL", help="where clients reach /mcp; lets people sign in")
    add = command("doctor", _doctor, "check the set-up and name the fix")
    add("--public-url", metavar="URL", help="check sign-in at this address, which needs no key")
    add = command(
        "config", print_configuration, "print a client's configuration, with this command's path"
    )
    add("client", choices=CLIENTS)
    add("--name", default="odoo", help="what the client calls this server")
    add = command("tools", _tools, "print this agent's tools as JSON")
    add("--format", choices=["mcp", "openai"], default="mcp")
    add = command("call", _call, "run one tool and print its result or refusal as JSON")
    add("tool", metavar="TOOL")
    add("arguments", metavar="JSON", nargs="?", default="{}", help="- reads stdin")
    add = command("verify-audit", _verify_audit, "check an exported audit; needs no Odoo")
    add("file", type=Path, metavar="FILE")
    add("--public-key", type=_hex, action="append", default=[], help="who may have signed it")
    add("--head", type=_hex, help="the hash of an entry that it must hold")
    return parser


def _hex(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", text := text.strip().lower()):
        raise argparse.ArgumentTypeError("give 64 hexadecimal digits, as `checkpoint` prints them")
    return text


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise argparse.ArgumentTypeError(f"give a port or HOST:PORT, such as {DEFAULT_ADDRESS}")
    return host.strip("[]") or "127.0.0.1", int(port)


def _gateway() -> Gateway:
    meaning = "a key issued on the agent's form in Odoo"
    return Gateway(read_settings(), required("ODOO_API_KEY", meaning), uuid.uuid4().hex)


def _serve(options: argparse.Namespace) -> None:
    if options.http:
        from .http import serve_http

        serve_http(read_settings(options.public_url), options.http, options.allow_host)
    elif options.public_url:
        raise SettingsError("--public-url needs --http.")
    else:
        gateway = _gateway()
        from .stdio import serve_stdio

        asyncio.run(serve_stdio(gateway))


def _doctor(options: argparse.Namespace) -> None:
    if options.public_url:
        print(asyncio.run(discovery.check(read_settings(options.public_url))))
        if not os.environ.get("ODOO_API_KEY"):
            return
    hello = asyncio.run(_gateway().hello())
    shown = {name: "none" if value is None else value for name, value in hello.items()}
    print(TEXTS["doctor"].format(**shown, bridge_version=__version__))
    if not hello["tools"]:
        print("This agent can do nothing yet. Grant it tools or models on its form in Odoo.")


def _tools(options: argparse.Namespace) -> None:
    tools = asyncio.run(_gateway().list_tools())["tools"]
    print(to_text([as_function(tool) for tool in tools] if options.format == "openai" else tools))


def _call(options: argparse.Namespace) -> None:
    gateway = _gateway()
    try:
        text = sys.stdin.buffer.read() if options.arguments == "-" else options.arguments
        arguments = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise refusal("bad_json", detail=error, error="invalid_arguments") from None
    if not isinstance(arguments, dict):
        raise refusal("bad_json", detail="this is not an object", error="invalid_arguments")
    print(to_text(asyncio.run(gateway.call_tool(options.tool, arguments))))


def _verify_audit(options: argparse.Namespace) -> int:
    try:
        print(verify(options.file, options.public_key, options.head))
    except (Fault, OSError) as error:
        print(f"FAILED: {error}")
        return 1
    return 0
