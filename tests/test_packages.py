"""Each package, installed outside the checkout, does the main job.

Three ways for the addons are paired with three for the bridge, since neither affects the other.
"""

import ast
import json
import os
import re
import shutil
import tomllib
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from devtools import packages
from devtools.addons import PRODUCT_FOLDERS, addon_names, find_addons
from devtools.environments import PYTHON, REQUIREMENTS, SITE_PACKAGES, odoo_python, uv
from devtools.installation import Installation
from devtools.places import ROOT
from devtools.source import find_source
from devtools.system import run
from harness import manual, outside
from harness.clients import McpClient
from harness.site import unique

PINS = f"--constraint={REQUIREMENTS / 'client.txt'}"
BRIDGE = "odoo-agent-bridge"


@dataclass(frozen=True)
class Elsewhere(Installation):
    """An Odoo that does not know the checkout."""

    python: Path | None = None

    def command(self, *arguments):
        default, *rest = super().command(*arguments)
        return [self.python or default, *rest]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The built files, and a git repository of the source as it is now."""
    folder = tmp_path_factory.mktemp("release")
    repository = folder / "repository"
    for part in ("addons", "bridge"):
        shutil.copytree(ROOT / part, repository / part)
    for part in ("pyproject.toml", ".gitignore"):
        shutil.copy(ROOT / part, repository)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Release"]):
        run([*git, *step])
    return SimpleNamespace(
        **packages.build(folder)._asdict(),
        repository=repository,
        bridge_url=f"git+{repository.as_uri()}#subdirectory=bridge",
    )


def addons_from_wheel(release, folder):
    """Into an environment that has Odoo's own requirements behind it."""
    run([uv(), "venv", "--no-project", "--python", PYTHON, folder])
    odoo_libraries = odoo_python().parent.parent / SITE_PACKAGES
    (folder / SITE_PACKAGES / "odoo.pth").write_text(f"{odoo_libraries}\n")
    run([uv(), "pip", "install", "--python", folder, PINS, release.addons_wheel])
    return {"folders": (), "python": folder / "bin/python"}


def addons_from_zip(release, folder):
    shutil.unpack_archive(getattr(release, f"addons_zip_{find_source().version}"), folder)
    return {"folders": (folder,)}


def addons_from_clone(release, folder):
    run(["git", "clone", release.repository, folder])
    return {"folders": (folder / "addons",)}


def bridge_from_wheel(release, folder):
    places = {"UV_TOOL_DIR": str(folder), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    install = [uv(), "tool", "install", "--python", PYTHON, PINS, release.bridge_wheel]
    run(install, env=os.environ | places)
    return [folder / "bin" / BRIDGE]


def bridge_from_git_with_pip(release, folder):
    run([PYTHON, "-m", "venv", folder])
    run([folder / "bin/pip", "install", "--no-compile", PINS, release.bridge_url])
    return [folder / "bin" / BRIDGE]


def bridge_from_git_with_uvx(release, _folder):
    uvx = uv().with_name("uvx")
    command = [uvx, f"--python={PYTHON}", PINS, f"--from={release.bridge_url}", BRIDGE]
    run([*command, "--help"])
    return command


def approve(odoo, proposal):
    """What the button sends from a signed-in session, without the cost of drawing the page."""
    handlers = urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
    session = urllib.request.build_opener(*handlers)
    click = {"model": "agent.proposal", "method": "approve", "kwargs": {}}
    for path, params in (
        ("session/authenticate", {"db": odoo.db, "login": "admin", "password": "admin"}),
        ("dataset/call_button", {**click, "args": [[proposal["proposal_id"]], proposal["digest"]]}),
    ):
        body, headers = (
            json.dumps({"params": params}).encode(),
            {"Content-Type": "application/json"},
        )
        with session.open(urllib.request.Request(f"{odoo.url}/web/{path}", body, headers)) as reply:
            assert "error" not in json.load(reply)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("install_addons", "install_bridge"),
    [
        (addons_from_wheel, bridge_from_wheel),
        (addons_from_zip, bridge_from_git_with_pip),
        (addons_from_clone, bridge_from_git_with_uvx),
    ],
)
def test_installed_elsewhere_an_agent_works_and_the_manuals_commands_run(
    lab, release, tmp_path, install_addons, install_bridge
):
    database, here = lab.database(addons=False), lab.installation
    with ThreadPoolExecutor() as pool:
        bridge = pool.submit(install_bridge, release, tmp_path / "bridge")
        place = install_addons(release, tmp_path / "addons")
        lab.installation = Elsewhere(here.source, here.cluster, **place)
        reader = manual.Reader(lab.installation, database, tmp_path / "reader")
        [install] = (command for command in manual.in_order() if " -i " in command)
        reader.run(install)
        odoo = lab.serve(database)
    assert str(tmp_path / "addons") in odoo.log.read_text()
    assert str(ROOT / "addons") not in odoo.log.read_text()

    admin = odoo.admin.ref("base.user_admin")
    choices = {"preset": "sales", "new_approver_ids": [admin]}
    wizard = odoo.admin("agent.connect", "create", choices)
    key = odoo.admin("agent.connect", "action_connect", [wizard])["context"]["default_key"]
    customer = odoo.admin("res.partner", "create", {"name": "Harbour Lamps"})
    command, *args = bridge.result()
    env = {name: value for name, value in os.environ.items() if not name.startswith("ODOO_")}
    with McpClient(command, odoo.url, odoo.db, key, env, args) as agent:
        [cabinet] = agent.call("odoo_search_product", query="Large Cabinet")["products"]
        assert cabinet["stock"][0]["on_hand"] > 0
        lines = [{"product_id": cabinet["id"], "quantity": 2}]
        request = {"customer_id": customer, "lines": lines, "idempotency_key": "from-a-package"}
        order = agent.call("odoo_create_sale_order_draft", **request)["order"]
        change = {"model": "res.partner", "ids": [customer], "values": {"function": "Buyer"}}
        approve(odoo, agent.call("erp_propose_write", **change))

    assert odoo.admin.read("sale.order", order["id"], "state") == "draft"
    assert odoo.admin.read("res.partner", customer, "function") == "Buyer"
    odoo.server.kill()
    reader.provide(BRIDGE, bridge.result())
    for printed in manual.in_order():
        if printed != install:
            reader.run(printed)
    assert odoo.sql("SELECT mode FROM agent_agent WHERE name = 'back-office'") == [("read-write",)]


def test_each_of_odoos_commands_in_the_manual_is_one_that_is_run():
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        run_here = manual.commands(page) if page.stem in manual.PAGES else []
        assert page.read_text().count("odoo-bin ") == " ".join(run_here).count("odoo-bin "), page


@pytest.mark.slow
def test_with_a_bare_path_the_wizards_command_configures_a_bridge_from_uv_tool_install(
    odoo, release, tmp_path
):
    [installed] = bridge_from_wheel(release, tmp_path)
    wizard = odoo.admin("agent.connect", "create", {"preset": "analyst", "name": unique("bare")})
    shown = odoo.admin("agent.connect", "action_connect", [wizard])["params"]
    terminal = {"PATH": f"{installed.parent}{os.pathsep}{os.defpath}"}
    printed = run(["sh", "-c", shown["commands"]["claude_desktop"]], env=terminal)
    [server] = json.loads(printed)["mcpServers"].values()

    assert shutil.which(BRIDGE, path=os.defpath) is None
    desktop = server["env"] | {"PATH": os.defpath}
    with McpClient(server["command"], "", "", "", desktop, server.get("args", ())) as agent:
        assert agent.call("odoo_search_partner", query="Azure Interior")["partners"]


@pytest.mark.slow
def test_the_bundle_is_valid_and_starts_the_bridge_as_its_manifest_says(odoo, release, tmp_path):
    folder = tmp_path / "Claude Extensions"
    for words in (
        ("unpack", release.bridge_bundle, folder),
        ("validate", folder / "manifest.json"),
    ):
        done = outside.checker("mcpb", *map(str, words), home=tmp_path)
        assert done.returncode == 0, done
    manifest = json.loads((folder / "manifest.json").read_text())
    key = odoo.make_agent({"tools": ["odoo_search_partner"]})
    form = {name: field.get("default") for name, field in manifest["user_config"].items()}
    form |= {"url": odoo.url, "database": odoo.db, "key": key}
    values = {"__dirname": str(folder), **{f"user_config.{name}": form[name] for name in form}}
    text = json.dumps(manifest["server"]["mcp_config"])
    start = json.loads(re.sub(r"\$\{(.*?)\}", lambda found: values[found[1]], text))

    assert start["command"] == "uv"
    env = {**os.environ, "UV_PYTHON": str(PYTHON), **start["env"]}
    with McpClient(uv(), "", "", "", env, start["args"]) as agent:
        assert agent.call("odoo_search_partner", query="Azure Interior")["partners"]


@pytest.mark.slow
def test_the_packages_hold_the_licence_and_every_file_of_the_addons_but_their_tests(release):
    wanted = {
        path.relative_to(addon.parent).as_posix()
        for addon in find_addons(PRODUCT_FOLDERS)
        for path in addon.rglob("*")
        if path.is_file() and not {"tests", "__pycache__"} & set(path.relative_to(addon).parts)
    }
    assert {name.split("/")[0] for name in wanted} == set(addon_names(PRODUCT_FOLDERS))
    with ZipFile(release.addons_zip_18) as archive:
        for name in addon_names(PRODUCT_FOLDERS):
            manifest = ast.literal_eval(archive.read(f"{name}/__manifest__.py").decode())
            assert re.fullmatch(r"18\.0\.\d+\.\d+\.\d+", manifest["version"])
            assert len(manifest["name"]) <= 25
        extras = {"requirements.txt", "agent_gateway/LICENSE", "agent_gateway/requirements.txt"}
        assert set(archive.namelist()) == wanted | extras
    for wheel in (release.addons_wheel, release.bridge_wheel):
        with ZipFile(wheel) as archive:
            [licence] = (name for name in archive.namelist() if name.endswith("/LICENSE"))
            assert archive.read(licence) == (ROOT / "LICENSE").read_bytes()


def test_the_wheel_requires_what_the_other_ways_do():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["dependencies"] == (ROOT / "addons/requirements.txt").read_text().split()
