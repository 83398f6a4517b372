"""An administrator's screens in a real browser, on a database with no agent yet."""

import json
import os
import re
import shlex
import subprocess

import pytest
import yaml
from playwright.sync_api import expect

from devtools.environments import bridge_executable
from harness import Lab, Refused
from harness.clients import McpClient

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def fresh(session_lab):
    with Lab() as lab:
        yield lab.serve()


def open_agents(browser, odoo, login="admin", password="admin"):
    page = browser.sign_in(odoo, login, password)
    page.goto(f"{odoo.url}/odoo/agents")
    return page


def configuration(page, client):
    tab = page.get_by_role("tab", name=client)
    tab.click()
    expect(tab).to_have_attribute("aria-selected", "true")
    return page.inner_text("pre[name=configuration]")


def choose(page, field, label):
    """Pick from a field's drop-down, which Odoo 18 draws as a native one for selections."""
    control = page.locator(f".modal [name={field}] :is(select, input)")
    if control.evaluate("element => element.tagName") == "SELECT":
        control.select_option(label=label)
    else:
        control.click()
        # Odoo 19's selection clears itself if it is typed in and left within the same moment.
        if "o-autocomplete--input" in control.get_attribute("class"):
            control.fill(label)
        items = page.locator(".o-autocomplete--dropdown-item, .o_select_menu_item")
        items.filter(has_text=re.compile(rf"^\s*{re.escape(label)}( \(.*\))?\s*$")).first.click()


def give(page, argument, value):
    row = page.locator(".modal [name=argument_ids] .o_data_row").filter(
        has=page.get_by_text(argument, exact=True)
    )
    row.locator("td[name=value]").click()
    row.locator("td[name=value] input").fill(value)
    page.click(".modal [name=guide]")


def test_from_a_fresh_install_the_wizards_configuration_makes_a_call(fresh, browser):
    page = open_agents(browser, fresh)
    sent = []
    page.on("request", lambda request: sent.append(f"{request.url} {request.post_data_buffer}"))
    page.locator(".o_view_nocontent").get_by_text("Connect an Agent").click()
    page.get_by_label("Sales assistant").check()
    expect(page.locator(".modal .alert")).to_contain_text("Mitchell Admin")
    page.click("button[name=action_connect]")

    key = page.inner_text("pre[name=key]")
    [server] = json.loads(configuration(page, "Claude Desktop"))["mcpServers"].values()
    assert list(json.loads(configuration(page, "Cursor"))["mcpServers"].values()) == [server]
    in_vs_code = json.loads(configuration(page, "VS Code"))["servers"]
    assert list(in_vs_code.values()) == [{"type": "stdio", **server}]
    assert f"ODOO_API_KEY={key}" in shlex.split(configuration(page, "Claude Code"))
    installed = {"PATH": f"{bridge_executable().parent}{os.pathsep}{os.defpath}"}
    check = configuration(page, "Check")
    assert "sales" in subprocess.check_output(check, shell=True, env=installed, text=True)
    page.click("button[name=done]")
    expect(page.locator(".o_form_view [name=name] input")).to_have_value("sales")

    customer = fresh.admin("res.partner", "create", {"name": f"Harbour Lamps {MARKUP}"})
    with McpClient(server["command"], "", "", "", server["env"] | installed) as agent:
        assert "odoo_create_sale_order_draft" in [tool["name"] for tool in agent.tools()]
        found = agent.call("odoo_search_partner", query="Harbour Lamps")
        assert [partner["id"] for partner in found["partners"]] == [customer]
        change = {"model": "res.partner", "ids": [customer], "values": {"function": "Buyer"}}
        proposal = agent.call("erp_propose_write", **change)

    page.get_by_role("button", name="Try a Tool").click()
    choose(page, "tool", "odoo_search_partner")
    give(page, "query", "Harbour Lamps")
    page.click("button[name=action_try]")
    assert json.loads(page.inner_text("pre[name=reply]")) == found
    assert fresh.sql(
        "SELECT tool FROM agent_audit WHERE actor = 'admin' AND event = 'outcome'"
    ) == [("odoo_search_partner",)]

    assert sent
    assert key not in " ".join(sent)
    assert key not in page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
    assert key not in fresh.log.read_text()

    page.goto(f"{fresh.url}/odoo/agents")
    row = page.locator(".o_data_row", has_text="sales")
    for column, text in (("state", "Ready"), ("calls_today", "2"), ("waiting_count", "1")):
        expect(row.locator(f"td[name={column}]")).to_have_text(text)
    page.goto(proposal["url"])
    page.click("button[name=approve]")
    expect(page.locator("button[name=approve]")).to_have_count(0)
    assert fresh.admin.read("res.partner", customer, "function") == "Buyer"


def test_an_agent_is_made_in_the_form_and_a_gateway_administrator_runs_it(odoo, browser):
    page = open_agents(browser, odoo)
    page.locator(".o_list_button_add:visible").click()
    page.fill(".o_form_view [name=name] input", "by-hand")
    page.click(".nav-link[name=models]")
    page.locator("[name=model_rule_ids]").get_by_text("Add a line").click()
    choose(page, "model_id", "Contact")
    page.locator(".modal").get_by_text("Add a line").click()
    choose(page, "field_id", "City")
    expect(page.locator(".modal td[name=name]")).to_have_text("city")
    page.click(".modal .o_form_button_save")
    with page.expect_download() as download:
        page.click("button[name=action_export_policy]")
    exported = yaml.safe_load(download.value.path().read_text())
    assert exported["agents"]["by-hand"]["models"] == {"res.partner": {"read": ["city"]}}

    exported["agents"]["by-hand"]["max_records"] = 2
    page.goto(f"{odoo.url}/odoo/agents")
    page.get_by_role("button", name="Configuration").click()
    page.get_by_role("menuitem", name="Import a Policy").click()
    file = {"name": "policy.yaml", "mimeType": "text/yaml", "buffer": yaml.dump(exported).encode()}
    page.set_input_files(".modal input[type=file]", file)
    expect(page.locator(".modal [name=file] input[type=text]")).to_have_value("policy.yaml")
    page.click("button[name=action_preview]")
    expect(page.locator(".modal .alert")).to_contain_text("max_records: 50 -> 2")
    page.click("button[name=action_import]")
    expect(page.locator(".modal")).to_have_count(0)

    keeper = odoo.make_user(["agent_gateway.group_admin"])
    page = browser.sign_in(odoo, keeper.login, keeper.password)
    [agent_id] = odoo.admin("agent.agent", "search", [("name", "=", "by-hand")])
    page.goto(f"{odoo.url}/odoo/agents/{agent_id}")
    page.click(".nav-link[name=models]")
    page.click(".o_data_row td[name=summary]")
    expect(page.locator(".modal td[name=name]")).to_have_text("city")
    page.click(".modal .btn-close")
    page.click("button[name=action_check_access]")
    page.click(".modal button[special=cancel]")
    page.get_by_role("button", name="Issue a Key").click()
    page.click("button[name=action_issue]")
    agent = odoo.gateway(page.inner_text("pre[name=key]"))
    page.click("button[name=done]")
    assert agent.call("erp_search_read", model="res.partner")["returned"] == 2

    page.click(".nav-link[name=keys]")
    page.click("button[name=action_revoke]")
    page.click(".modal .btn-primary")
    expect(page.locator("[name=key_ids] td[name=state]")).to_have_text("Revoked")
    with pytest.raises(Refused, match="unauthenticated"):
        agent.call("erp_describe")


def test_an_auditor_opens_the_statistics_as_a_graph_and_as_a_table(odoo, browser):
    odoo.gateway(odoo.make_agent({"models": {"res.partner": {"read": ["name"]}}})).call(
        "erp_describe"
    )
    auditor = odoo.make_user(["agent_gateway.group_auditor"])
    page = open_agents(browser, odoo, auditor.login, auditor.password)
    page.get_by_role("menuitem", name="Statistics").click()
    expect(page.locator(".o_graph_renderer canvas")).to_be_visible()
    page.click(".o_switch_view.o_pivot")
    expect(page.locator(".o_pivot table")).to_contain_text("erp_describe")


def test_a_policy_is_shaped_with_tags_ticks_and_refusals_and_read_on_its_page(odoo, browser):
    boss = odoo.make_user(["base.group_system", "sales_team.group_sale_manager"])
    agent = odoo.gateway(odoo.make_agent({"roles": ["sales"]}, operator=boss, name="shaped"))
    [agent_id] = odoo.admin("agent.agent", "search", [("name", "=", "shaped")])
    odoo.admin("res.partner", "create", {"name": "Shaped Lamps", "function": "Clerk"})
    with pytest.raises(Refused, match="policy_denied"):
        agent.call("odoo_get_invoice", number="1")
    page = browser.sign_in(odoo, boss.login, boss.password, viewport=(1280, 900))
    page.goto(f"{odoo.url}/odoo/agents/{agent_id}")

    page.fill("[name=role_ids] input", "CRM")
    page.locator(".o-autocomplete--dropdown-item", has_text=re.compile(r"^\s*CRM\s*$")).click()
    page.click(".o_form_button_save")
    expect(page.locator(".o_agent_page")).to_contain_text("Mark as won")
    page.click(".nav-link[name=models]")
    page.locator("td[name=model_id]", has_text="Lead").click()
    page.get_by_label("Mark as won").uncheck()
    page.click(".modal .o_form_button_save")
    page.click(".nav-link[name=page]")
    with page.expect_popup() as printed:
        page.click("button[name=action_print_page]")
    expect(printed.value.locator(".o_agent_page")).to_contain_text("Steps: Mark as lost, Move to")
    assert "Mark as won" not in printed.value.inner_text("body")

    page.get_by_role("button", name="Try a Tool").click()
    choose(page, "tool", "erp_propose_write")
    choose(page, "model", "Contact")
    page.get_by_text("Add a value").click()
    choose(page, "field", "Job Position")
    page.fill(".modal [name=value_ids] td[name=value] input", "Buyer")
    page.click(".modal [name=guide]")
    give(page, "name", "Shaped Lamps")
    page.get_by_role("button", name="Rehearse").click()
    [entry] = json.loads(page.inner_text("pre[name=reply]"))["diff"]
    assert entry["changes"] == {"function": {"from": "Clerk", "to": "Buyer"}}
    assert odoo.admin("agent.proposal", "search_count", [("agent_id", "=", agent_id)]) == 0
    page.click("button[name=back]")
    page.click(".modal button[special=cancel]")

    page.get_by_role("button", name="Recent Refusals").click()
    row = page.locator(".o_data_row", has_text="Show one invoice")
    row.get_by_role("button", name="Allow This").click()
    page.click(".modal .btn-primary")
    expect(row.get_by_role("button", name="Allow This")).to_have_count(0)
    assert "odoo_get_invoice" in [tool["name"] for tool in agent.tools()]
