"""`doctor`, `call` and the function-calling example, against real Odoo servers."""

import json
import os
import runpy
import socket
from types import SimpleNamespace

import jsonschema
import pytest

from devtools.environments import bridge_executable
from devtools.places import ROOT
from harness.bridge import proxy, run_bridge, settings
from harness.site import unique

READER = {"models": {"res.partner": {"read": ["name"]}}}


@pytest.fixture(scope="module")
def key(odoo):
    return odoo.make_agent(READER, name="commands-reader")


@pytest.fixture(scope="module")
def bare_database(session_lab):
    return session_lab.database(addons=False)


def test_doctor_says_who_the_key_belongs_to(odoo, key):
    done = run_bridge(settings(odoo, f"{key}\r\n", ODOO_URL=f"{odoo.url}/"), "doctor")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"OK: Odoo {odoo.version}")
    assert "commands-reader" in done.stdout


@pytest.mark.slow
def test_doctor_tells_every_set_up_fault_apart_and_names_the_fix(odoo, key, lab, bare_database):
    def spoiled_key(assignment):
        spoiled = odoo.make_agent(READER)
        odoo.sql(f"UPDATE agent_key SET {assignment} WHERE id = (SELECT max(id) FROM agent_key)")
        return spoiled

    expired = spoiled_key("expires_at = '2000-01-01'")
    revoked = spoiled_key("revoked = true")
    without_addon, several = lab.serve(bare_database), lab.serve(bare_database, odoo.db)
    messages = set()
    with socket.socket() as closed, proxy(odoo.url) as newer_bridge:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        newer_bridge.rewrite = lambda body: body.replace(b'"protocol":1', b'"protocol":2')
        faults = [
            ("no_connection", "Start Odoo", settings(odoo, key, ODOO_URL=nowhere)),
            ("not_odoo", "without /odoo", settings(odoo, key, ODOO_URL=f"{odoo.url}/odoo")),
            ("unknown_database", "ODOO_DB", settings(odoo, key, ODOO_DB="misspelt")),
            ("unknown_key", "key", settings(odoo, "oag_" + "x" * 43)),
            ("expired_key", "new", settings(odoo, expired)),
            ("revoked_key", "new", settings(odoo, revoked)),
            ("protocol_mismatch", "bridge", settings(odoo, key, ODOO_URL=newer_bridge.url)),
            ("not_installed", "Install the addon", settings(without_addon, key)),
            ("several_databases", "server_wide_modules", settings(several.on(odoo.db), key)),
        ]
        for cause, fix, env in faults:
            done = run_bridge(env, "doctor")
            label, _, message = done.stdout.partition(": ")
            assert (done.returncode, label, done.stderr) == (1, f"FAILED ({cause})", "")
            assert fix in message
            assert env["ODOO_API_KEY"] not in message
            messages.add(message)
    assert len(messages) == len(faults)


@pytest.mark.slow
def test_two_databases_with_listing_off_work_with_the_shipped_configuration(
    odoo, key, lab, bare_database
):
    site = lab.serve(bare_database, odoo.db, shipped_config=True)
    with site.on(odoo.db).mcp(key) as agent:
        assert agent.call("erp_search_read", model="res.partner", limit=1)["records"]
    assert "(not_installed)" in run_bridge(settings(site, key), "doctor").stdout
    misspelt = settings(site, key, ODOO_DB="misspelt")
    assert "(unknown_database)" in run_bridge(misspelt, "doctor").stdout


@pytest.mark.parametrize("name", ["ODOO_URL", "ODOO_DB", "ODOO_API_KEY"])
def test_a_missing_setting_stops_the_server_with_its_name(odoo, key, name):
    done = run_bridge(settings(odoo, key, **{name: ""}))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"Set {name} to")


@pytest.mark.parametrize(
    "arguments",
    [
        '{"model":',
        "[]",
        "[" * 5000,
        '{"model":"res.partner","offset":' + "9" * 5000 + "}",
        '{"model":"res.partner","limit":NaN}',
        r'{"model":"res.partner","\ud800":1}',
    ],
    ids=["cut", "list", "deep", "huge", "nan", "surrogate"],
)
def test_call_refuses_bad_arguments_in_one_shape_whoever_finds_them(odoo, key, arguments):
    done = run_bridge(settings(odoo, key), "call", "erp_search_read", arguments)
    refusal = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    assert (refusal["error"], refusal["retryable"]) == ("invalid_arguments", False)
    assert refusal["message"]
    assert refusal["call_id"]


def test_the_function_calling_example_recovers_from_a_refusal_and_answers(odoo, key, monkeypatch):
    name = unique("Señora 李")
    partner_id = odoo.admin("res.partner", "create", {"name": name})

    def scripted_model(*, model, instructions, tools, input):
        """Asks for too much, then for the partner, always as strict mode would: null for absent."""
        outputs = [json.loads(item["output"]) for item in input[2::2]]
        if len(outputs) == 2:
            assert outputs[0]["error"] == "policy_denied"
            return SimpleNamespace(output=[], output_text=outputs[1]["records"][0]["name"])
        [schema] = [tool["parameters"] for tool in tools if tool["name"] == "erp_search_read"]
        arguments = dict.fromkeys(schema["required"]) | {
            "model": "res.partner" if outputs else "res.users",
            "domain": json.dumps([["id", "=", partner_id]]),
        }
        jsonschema.validate(arguments, schema)
        call = {"name": "erp_search_read", "arguments": json.dumps(arguments), "call_id": "call"}
        return SimpleNamespace(output=[SimpleNamespace(type="function_call", **call)])

    path = f"{bridge_executable().parent}{os.pathsep}{os.environ['PATH']}"
    for variable, value in settings(odoo, key, PATH=path).items():
        monkeypatch.setenv(variable, value)
    example = runpy.run_path(str(ROOT / "examples/openai_loop.py"))
    assert example["answer"](scripted_model, "scripted", "Who is the newest contact?") == name
