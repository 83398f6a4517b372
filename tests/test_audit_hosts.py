"""The audit away from its server: downloaded, shipped elsewhere, and shared by two hosts."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from harness.audit import run_job, verification, verify_file

pytestmark = pytest.mark.slow

POLICY = {"models": {"res.partner": {"read": ["name"]}}}


def read(odoo, key):
    odoo.gateway(key).call("erp_search_read", model="res.partner", limit=1)


def test_an_auditor_downloads_an_export_that_the_bridge_verifies(lab, browser):
    odoo = lab.serve()
    read(odoo, odoo.make_agent(POLICY))
    auditor = odoo.make_user(["agent_gateway.group_auditor"])
    page = browser.sign_in(odoo, auditor.login, auditor.password)
    page.goto(f"{odoo.url}/odoo/action-agent_gateway.action_audit")
    with page.expect_download() as download:
        page.locator("button[name=action_export]:visible").click()
    expect(notice := page.locator(".o_notification")).to_contain_text("public key")
    key = re.search(r"[0-9a-f]{64}", notice.inner_text())[0]

    assert verify_file(download.value.path(), "--public-key", key).stdout.startswith(
        "OK: entries 1 "
    )

    employee = odoo.make_user()
    other = browser.sign_in(odoo, employee.login, employee.password)
    refused = other.request.get(download.value.url)
    assert (refused.status, "previous_hash" in refused.text()) == (403, False)


def test_shipped_checkpoints_show_a_cut_that_the_hosts_own_file_was_made_to_hide(lab, tmp_path):
    odoo = lab.serve()
    key, own = (
        odoo.make_agent(POLICY),
        odoo.server.installation.audit_folder(odoo.db) / "checkpoints.jsonl",
    )
    for _ in range(2):
        read(odoo, key)
        run_job(odoo, "cron_audit_checkpoint")
    shipped = shutil.copy(own, tmp_path / "shipped.jsonl")
    assert odoo.cli("verify-audit", "--checkpoints", shipped).returncode == 0

    [(first,)] = odoo.sql("SELECT min(sequence) FROM agent_audit WHERE event = 'checkpoint'")
    odoo.sql(
        "ALTER TABLE agent_audit DISABLE TRIGGER USER; DELETE FROM agent_audit WHERE sequence > %s",
        [first],
    )
    own.write_text(own.read_text().splitlines(keepends=True)[0])

    found = odoo.cli("verify-audit", "--checkpoints", shipped)
    assert (found.returncode, f"Entry {first + 1} is missing" in found.stdout) == (1, True)
    assert verification(odoo).startswith("Verified")
    results = "SELECT status FROM agent_audit WHERE event = 'verification' ORDER BY sequence"
    assert odoo.sql(results) == [("error",), ("ok",)]


def test_two_hosts_that_share_the_folder_sign_one_chain_and_a_third_with_its_own_signs_nothing(
    lab, tmp_path
):
    database = lab.database()
    one, two, stranger = (
        lab.serve(database, agent_gateway_audit_dir=tmp_path / folder)
        for folder in ("shared", "shared", "own")
    )
    key = one.make_agent(POLICY)
    for host in (one, two, one, two):
        read(host, key)
        run_job(host, "cron_audit_checkpoint")
    signed = "SELECT count(*), count(DISTINCT key) FROM agent_audit WHERE event = 'checkpoint'"

    assert one.sql(signed) == [(4, 1)]
    assert [verification(host)[:8] for host in (one, two)] == ["Verified"] * 2
    assert stranger.admin("agent.audit", "action_checkpoint", [])["params"]["type"] == "danger"
    assert one.sql(signed) == [(4, 1)]
