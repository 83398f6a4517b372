"""Dependencies run one way, and packs know the core by its API alone."""

import ast
import graphlib
import importlib
import re
from pathlib import Path

from odoo.tests import BaseCase, tagged

CORE = Path(__file__).parents[1]
# A package imports only those before it.
LAYERS = (
    "prerequisites",
    *(
        "kernel.core",
        "kernel.files",
        "kernel.compat",
        "kernel.orm",
        "kernel.declarations",
        "kernel.audit",
    ),
    *("kernel.policy", "kernel.scope", "kernel.quotas"),
    *("kernel.executor", "kernel.door", "kernel.approval"),
    *("tools", "admin", "models", "wizards", "controllers", "cli", "api", "hooks"),
)


# Each of these goes round the scopes: by rights, by a query, or by a total of its own.
BYPASSES = {
    *("sudo", "_gateway_sudo", "SUPERUSER_ID", "su"),
    *("cr", "_cr", "SQL", "Query", "execute", "execute_query", "everything", "add_where"),
    *("_search", "_where_calc", "read_group", "_read_group", "formatted_read_group"),
    *("search_count", "search_read"),
}


def bypasses(source):
    """The names, attributes, imports and keywords of a source that are among ``BYPASSES``."""
    nodes = list(ast.walk(ast.parse(source)))
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    # A file's own function may have such a name, and the database's name is no query.
    named = {id(node.value) for node in nodes if getattr(node, "attr", None) == "dbname"}
    own = (
        n for n in nodes if not (isinstance(n, ast.Name) and n.id in defined) and id(n) not in named
    )
    used = (n for n in own if isinstance(n, ast.Name | ast.Attribute | ast.alias | ast.keyword))
    return {getattr(n, key, None) for n in used for key in ("id", "attr", "name", "arg")} & BYPASSES


def layer_of(module):
    return next(n for n, layer in enumerate(LAYERS) if f"{module}.".startswith(f"{layer}."))


def sources(addon):
    found = (path for path in addon.rglob("*.py") if not path.name.startswith("__"))
    return [p for p in found if p.relative_to(addon).parts[0] not in ("tests", "migrations")]


def name_of(path):
    return ".".join(path.relative_to(CORE).with_suffix("").parts)


def imports(path):
    """The modules of the core that a file of it imports, wherever in the file."""
    modules, package = set(map(name_of, sources(CORE))), name_of(path).split(".")[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = [*package[: len(package) - node.level + 1], *filter(None, [node.module])]
            candidates = [base, *([*base, alias.name] for alias in node.names)]
            yield from modules.intersection(map(".".join, candidates))


def models_in(path):
    """The model of each class: its ``_name``, or else the one that it extends."""
    classes = re.findall(r"^class \w+\(models\..*?(?=^class |\Z)", path.read_text(), re.M | re.S)
    return [re.search(r'_(?:name|inherit) = "(.*?)"', text)[1] for text in classes]


@tagged("post_install", "-at_install")
class TestLayout(BaseCase):
    def test_a_package_imports_only_those_beneath_it(self):
        upwards = [
            (name_of(path), target)
            for path in sources(CORE)
            for target in imports(path)
            if layer_of(target) > layer_of(name_of(path))
        ]
        self.assertEqual(upwards, [])

    def test_neither_imports_nor_look_ups_of_models_go_round(self):
        homes = {model: name_of(path) for path in sources(CORE) for model in models_in(path)}
        graph = {}
        for path in sources(CORE):
            looked_up = re.findall(r'\["(agent\.[\w.]+)"\]', path.read_text())
            looked_up = {homes[model] for model in looked_up if model != "agent.pack"}
            graph[name_of(path)] = {*imports(path), *looked_up} - {name_of(path)}
        self.assertIn("models.agent_agent", graph["kernel.door.gates"])
        graphlib.TopologicalSorter(graph).prepare()

    def test_a_model_has_one_file_which_has_its_name(self):
        for addon in (CORE, *self.packs()):
            for path in sources(addon):
                folder, declared = path.parent.name, models_in(path)
                if folder in ("models", "wizards"):
                    self.assertEqual([m.replace(".", "_") for m in declared], [path.stem], path)
                elif addon == CORE and "tools" not in path.relative_to(CORE).parts:
                    self.assertEqual(declared, [], path)

    def packs(self):
        examples = (CORE.parents[1] / "examples").glob("agent_gateway_*")
        return [*CORE.parent.glob("agent_gateway_*"), *examples]

    def test_a_pack_imports_nothing_of_the_gateway_but_its_api(self):
        api = importlib.import_module("odoo.addons.agent_gateway.api")
        allowed = r"from odoo\.addons\.agent_gateway( import api|\.api import .*)"
        files = [path for pack in self.packs() for path in sources(pack)]
        for path in files:
            text = path.read_text()
            for line in re.findall(r"^.*odoo\.addons\.agent_gateway.*$", text, re.M):
                self.assertRegex(line, f"^{allowed}$", path)
            if "agent_gateway import api" in text:
                self.assertLessEqual(set(re.findall(r"\bapi\.(\w+)", text)), set(api.__all__), path)

    def test_tools_and_packs_reach_data_only_through_the_kernel(self):
        """Sign-in is no pack: it makes keys, and has no tool."""
        packs = [pack for pack in self.packs() if pack.name != "agent_gateway_oauth"]
        files = [path for folder in (CORE / "tools", *packs) for path in sources(folder)]
        self.assertIn(CORE.parent / "agent_gateway_account/balances.py", files)
        found = {str(path): bypasses(path.read_text()) for path in files}
        self.assertEqual({path: names for path, names in found.items() if names}, {})

    def test_each_way_round_the_kernel_is_seen(self):
        for source in (
            "partner.sudo().email",
            "call.env(su=True)",
            "from odoo import SUPERUSER_ID",
            "call.env.cr.execute('SELECT 1')",
            "scope.model._read_group([], [], ['__count'])",
        ):
            self.assertTrue(bypasses(source), source)
