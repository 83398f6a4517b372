"""A database that an earlier release has worked in goes on working after an upgrade.

The upgraded database is reached only from outside, so these tests know nothing of the addons'
inside. harness/released_work.py and released_roles.py have what was done under the releases.

`-k 1.1` runs those of one release.
"""

import base64
import contextlib
import functools
import itertools
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from devtools.environments import bridge_executable
from devtools.installation import complaints
from harness import Refused, User, released
from harness import released_reach as reach
from harness.released import FIRST, LATEST, RELEASES
from harness.released_work import ORPHANS, UNDELIVERED, client
from harness.sign_in import Flow
from harness.web_session import Denied, WebSession

pytestmark = pytest.mark.slow

BUSINESS = (
    *("res_partner", "sale_order", "sale_order_line", "purchase_order", "crm_lead"),
    *("mail_message", "mail_activity", "agent_proposal"),
)
# What the tools of the first release's roles showed. Later releases record that themselves.
FOUND = ("ref", "function", "email", "phone", "vat")
SHOWN_BY_THE_FIRST = {
    "role-contact-steward": {"res.partner": FOUND},
    "role-analyst": {
        "res.partner": (*FOUND, "street", "street2", "zip"),
        "sale.order": (
            *("client_order_ref", "amount_tax", "commitment_date", "validity_date"),
            *("partner_invoice_id", "partner_shipping_id", "invoice_status", "delivery_status"),
        ),
    },
}


def only_from(release):
    return pytest.mark.parametrize("release", [release], ids=[release.version])


def for_each(name, values):
    """Runs a test for each release with each of `values(its work)`."""
    cases = [
        pytest.param(release, value, id=f"{release.version}-{value}")
        for release in RELEASES
        for value in values(release.work)
    ]
    return pytest.mark.parametrize(("release", name), cases)


@pytest.fixture(params=RELEASES, ids=lambda release: release.version)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgrade_from():
    """Each release is upgraded once, when a test first needs it. A failure is not tried again."""
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(1) as builder:
        yield functools.cache(
            lambda release: builder.submit(stack.enter_context, released.upgraded(release))
        )


@pytest.fixture
def upgrade(upgrade_from, release):
    return upgrade_from(release).result()


@pytest.fixture
def site(upgrade):
    return upgrade.site


@pytest.fixture
def before(upgrade):
    return upgrade.before


@pytest.fixture
def agents(site, before):
    """A client for each key and access token that the release issued."""
    return {name: client(site, secret) for name, secret in before["keys"].items()}


@pytest.fixture
def approver(site, before):
    return signed_in(site, "approver", before["people"]["approver"])


signed_in = functools.cache(WebSession)


@pytest.fixture(autouse=True)
def quiet_server(site):
    """A polite reply or a scheduled job can hide a failure that only the log shows."""
    start = len(site.log.read_text())
    yield
    assert released.failures(site.log.read_text()[start:]) == []


def state(site, proposal):
    return site.admin.read("agent.proposal", proposal["id"], "state")


def effects(site, proposal):
    """How many records are as the proposal would make them."""
    return site.admin(proposal["model"], "search_count", proposal["effect"])


def changed(agents, call):
    """How the answer to a call differs from the one that the release gave."""
    answer = reach.answer(agents[call["key"]], call["tool"], call["arguments"])
    return list(reach.differences(call["reply"], answer))


def without_own_duplicate(call):
    """Those releases called an approved quotation a duplicate of itself."""
    reply = call["reply"]
    if "proposal" not in reply:
        return call
    others = [warning for warning in reply["warnings"] if warning["code"] != "likely_duplicate"]
    return {**call, "reply": {**reply, "warnings": others}}


def counts(site):
    return {table: site.sql(f"SELECT count(*) FROM {table}") for table in BUSINESS}


def run_job(site, name):
    job = site.admin.ref(f"agent_gateway.{name}")
    assert site.admin.read("ir.cron", job, "active")
    assert site.admin("ir.cron", "method_direct_trigger", [job]) is True


def check_policy(site, text):
    file = base64.b64encode(text.encode()).decode()
    wizard = site.admin("agent.policy.import", "create", {"file": file})
    site.admin("agent.policy.import", "action_preview", [wizard])
    return site.admin.read("agent.policy.import", wizard, "preview")


def assert_verifies(bridge, file, before):
    trust = ["--public-key", before["public_key"], "--head", before["head"]]
    command = [*bridge, "verify-audit", file, *trust]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout[:16]) == (0, "OK: entries 1 to"), done


def test_the_upgrade_logs_no_warning_and_leaves_no_addon_behind(upgrade, site):
    assert complaints(upgrade.log) == []
    assert "Loading module agent_gateway_example" in upgrade.log
    unfinished = "SELECT name, state FROM ir_module_module WHERE state LIKE 'to %'"
    assert site.sql(unfinished) == []
    assert "Loading module agent_gateway_sale_stock" in upgrade.log


@for_each("agent", lambda work: [name for name in work.agent_names() if name != "planner"])
def test_an_agent_has_the_same_tools_and_models_and_no_new_right(site, before, agents, agent):
    old = before["reach"][agent]
    described = reach.answer(agents[agent], "erp_describe", {})

    assert reach.tools(agents[agent]) == old["tools"]
    # What its tools showed has become rules. The next test holds their fields to that.
    for model, rule in described["models"].items():
        if was := old["described"]["models"].get(model):
            assert set(was["read"]) <= set(rule["read"])
            rule["read"] = was["read"]
        else:
            assert (rule["search"], rule["write"], rule["create"]) == (False, [], [])
    assert list(reach.differences(old["described"], described)) == []
    assert set(reach.rights(site, agent)) - set(old["rights"]) == set()


@for_each("agent", lambda work: work.agent_names())
def test_a_query_opens_the_same_models_and_no_field_that_was_unseen(before, agents, agent):
    old, new = before["reach"][agent]["queries"], reach.queries(agents[agent])
    shown = before.get("shown", SHOWN_BY_THE_FIRST).get(agent, {})

    assert new.keys() == old.keys()
    for model, fields in new.items():
        assert set(old[model]) <= set(fields), model
        assert set(fields) <= {*old[model], *shown.get(model, ())}, model


def test_bank_accounts_stay_closed_to_an_agent_that_changes_contacts(site, agents):
    holder = site.admin("res.partner", "create", {"name": "Account Holder"})
    bank = site.admin("res.partner.bank", "create", {"acc_number": "123", "partner_id": holder})
    change = {"model": "res.partner.bank", "ids": [bank], "values": {"acc_number": "456"}}

    with pytest.raises(Refused, match="policy_denied"):
        agents["committer"].call("erp_propose_write", **change)
    with pytest.raises(Refused, match="policy_denied"):
        agents["committer"].call("erp_search_read", model="res.partner.bank")
    assert site.sql("SELECT acc_number FROM res_partner_bank WHERE id = %s", [bank]) == [("123",)]


@only_from(FIRST)
def test_a_grant_that_is_now_denied_is_withdrawn_with_a_notice(site, before, agents):
    old = before["reach"]["planner"]["described"]["models"]["project.project"]
    new = agents["planner"].call("erp_describe")["models"]["project.project"]
    assert (old["write"], new["write"]) == (["name", "privacy_visibility"], ["name"])

    [agent] = site.admin("agent.agent", "search_read", [("name", "=", "planner")])
    assert "privacy_visibility is withdrawn" in agent["withdrawn_grants"]
    logged = [("id", "in", agent["message_ids"]), ("body", "like", "is withdrawn")]
    assert site.admin("mail.message", "search_count", logged) == 1
    assert set(reach.rights(site, "planner")) <= set(before["reach"]["planner"]["rights"])


@only_from(LATEST)
def test_a_withdrawn_grant_stays_so_and_its_agent_can_be_saved(site, agents):
    [agent] = site.admin("agent.agent", "search", [("name", "=", "planner")])
    for calls in (61, site.admin.read("agent.agent", agent, "calls_per_minute")):
        site.admin("agent.agent", "write", [agent], {"calls_per_minute": calls})

    assert agents["planner"].call("erp_describe")["models"]["project.project"]["write"] == ["name"]
    assert "privacy_visibility" in site.admin.read("agent.agent", agent, "withdrawn_grants")


@only_from(FIRST)
def test_the_activities_of_a_deleted_agents_proposals_are_cleared(site, before):
    assert (before["orphans"], site.sql(ORPHANS)) == (1, [(0,)])


def test_the_rights_that_are_compared_include_those_of_policies_and_of_tools(before):
    assert "write res.partner" in before["reach"]["steward"]["rights"]
    assert "create sale.order" in before["reach"]["seller"]["rights"]


def test_replies_and_refusals_keep_their_values(before, agents):
    found = {name: changed(agents, call) for name, call in before["samples"].items()}
    assert {name: differences for name, differences in found.items() if differences} == {}


def test_masks_denials_domains_warehouses_and_limits_still_hold(before, agents):
    def ask(name):
        call = before["samples"][name]
        return reach.answer(agents[call["key"]], call["tool"], call["arguments"])

    for name, rows in (("masks", "records"), ("default masks", "partners")):
        [contact] = ask(name)[rows]
        assert (contact["email"], contact["phone"]) == ("p***@example.com", "***2001")
        assert not re.search("private@|555", json.dumps(contact))
    assert "PO-1" not in json.dumps(ask("hash"))
    assert ask("domain")["records"] == []
    [narrow], [wide] = ask("one warehouse")["products"], ask("all warehouses")["products"]
    assert [figures["on_hand"] for figures in narrow["stock"]] == [700]
    assert {700, 11} <= {figures["on_hand"] for figures in wide["stock"]}
    assert (narrow["list_price"], wide["list_price"]) == (40, "***")
    assert len(ask("limits")["beyond_limits"]) == 3
    refused = ("masked filter", "other model", "other field", "other tool", "other warehouse")
    assert [name for name in (*refused, "read only") if "error" not in ask(name)] == []


def test_the_example_addon_answers(agents):
    [deal] = agents["prospector"].call("crm_search_opportunity", query="Heirloom")["opportunities"]
    assert (deal["name"], deal["email_from"]) == ("Heirloom Deal", "d***@example.com")


def test_the_released_bridge_lists_reads_and_drafts_with_an_old_key(release, site, before):
    customer = site.admin("res.partner", "create", {"name": "Latecomer"})
    lines = [{"product_id": before["product"], "quantity": 2}]
    with release.bridge(site, before["keys"]["seller"]) as seller:
        assert sorted(tool["name"] for tool in seller.tools()) == before["reach"]["seller"]["tools"]
        assert seller.call("odoo_search_partner", query="Latecomer")["returned"] == 1
        request = {"customer_id": customer, "lines": lines, "idempotency_key": "late"}
        order = seller.call("odoo_create_sale_order_draft", **request)["order"]
        with pytest.raises(Refused, match="not_found"):
            seller.call("odoo_get_sale_order", order_id=order["id"] + 1000)

    assert order["amount_untaxed"] == 80
    assert site.admin.read("sale.order", order["id"], "user_id")[1] == "Olga Operator"


def test_the_approvers_page_shows_every_old_proposal(before, approver):
    for label, proposal in before["proposals"].items():
        page = approver.form("agent.proposal", proposal["id"])
        markup = [value for value in page.values() if str(value).lstrip().startswith("<")]
        assert proposal["shown"] in "".join(markup), label


def test_old_idempotency_keys_replay_and_write_nothing(site, before, agents):
    # The others are repeated by the test that decides on them, since that changes their reply.
    settled = {k: call for k, call in before["writes"].items() if k.startswith("applied")}
    stored = counts(site)

    settled = {k: without_own_duplicate(call) for k, call in settled.items()}
    assert {k: changed(agents, call) for k, call in settled.items()} == {k: [] for k in settled}
    assert all(call["reply"]["replayed"] for call in settled.values())
    draft = settled["applied draft"]["arguments"]
    with pytest.raises(Refused, match="idempotency_conflict"):
        agents["seller"].call("odoo_create_sale_order_draft", **{**draft, "note": "Another"})
    assert counts(site) == stored


@for_each("kind", lambda work: work.kinds)
def test_a_waiting_proposal_is_applied_once_by_its_approval(site, before, agents, approver, kind):
    proposal = before["proposals"][f"waiting {kind}"]
    if kind != "undo":  # That one is a person's, not a call's.
        assert changed(agents, before["writes"][f"waiting {kind}"]) == []
    assert (state(site, proposal), effects(site, proposal)) == ("pending", 0)

    notice = approver.approve(proposal["id"])

    assert (state(site, proposal), effects(site, proposal)) == ("committed", 1), notice
    with pytest.raises(Denied):
        approver.approve(proposal["id"])
    assert effects(site, proposal) == 1


@for_each("kind", lambda work: work.kinds)
def test_an_applied_proposal_is_not_applied_again(site, before, approver, kind):
    proposal = before["proposals"][f"applied {kind}"]
    with pytest.raises(Denied):
        approver.approve(proposal["id"])
    assert (state(site, proposal), effects(site, proposal)) == ("committed", 1)


@pytest.mark.parametrize("ending", ["rejected", "withdrawn"])
def test_an_ended_proposal_stays_ended(site, before, agents, approver, ending):
    proposal = before["proposals"][ending]
    assert changed(agents, before["writes"][ending]) == []
    with pytest.raises(Denied):
        approver.approve(proposal["id"])
    assert (state(site, proposal), effects(site, proposal)) == (ending, 0)


def test_only_the_named_approver_decides(site, before, agents, approver):
    contact = site.admin("res.partner", "create", {"name": "Guarded", "city": "Oldtown"})
    change = {"model": "res.partner", "ids": [contact], "values": '{"function":"Buyer"}'}
    proposal = agents["steward"].call("erp_propose_write", **change)
    bystander = WebSession(site, "bystander", before["people"]["bystander"])

    with pytest.raises(Denied, match="approvers"):
        bystander.click(
            "agent.proposal", proposal["proposal_id"], "approve", digest=proposal["digest"]
        )
    assert site.admin.read("res.partner", contact, "function") is False
    approver.approve(proposal["proposal_id"])
    assert site.admin.read("res.partner", contact, "function") == "Buyer"


def test_an_old_approval_lets_the_agent_commit(site, before, agents):
    proposal = before["proposals"]["uncommitted"]
    assert changed(agents, before["writes"]["uncommitted"]) == []
    assert (state(site, proposal), effects(site, proposal)) == ("approved", 0)

    agents["committer"].call("erp_commit", proposal_id=proposal["id"])

    assert (state(site, proposal), effects(site, proposal)) == ("committed", 1)


def test_an_old_applied_write_can_be_undone(site, before, approver):
    proposal = before["proposals"]["to undo"]
    assert effects(site, proposal) == 1

    approver.approve(approver.undo(proposal["id"]))

    [contact] = site.admin(
        "res.partner", "search_read", proposal["effect"][:1], ["function", "phone"]
    )
    assert (contact["function"], contact["phone"]) == ("Clerk", "+1 555 010 2001")


def test_a_revoked_keys_proposal_is_never_applied(site, before, agents, approver):
    proposal = before["proposals"]["revoked"]
    with pytest.raises(Refused, match="unauthenticated"):
        agents["revoked"].call("erp_commit", proposal_id=proposal["id"])

    with contextlib.suppress(Denied):  # It may be closed already, or be closed by the click.
        approver.approve(proposal["id"])

    with pytest.raises(Refused):  # The same agent's other key.
        agents["steward"].call("erp_commit", proposal_id=proposal["id"])
    assert state(site, proposal) not in ("pending", "approved", "committed")
    assert effects(site, proposal) == 0


@only_from(LATEST)
def test_a_third_partys_tool_still_writes(site, agents):
    def left():
        return agents["clerk"].call("erp_describe")["quota"]["writes_per_day"]["left"]

    quota = left()
    ticket = agents["clerk"].call("desk_open_ticket", name="Drip", idempotency_key="drip")["ticket"]
    assert (ticket["name"], ticket["queue"], left()) == ("Drip", "Repairs", quota - 1)
    outcome = [("event", "=", "outcome"), ("tool", "=", "desk_open_ticket"), ("status", "=", "ok")]
    touched = [("model", "=", "desk.ticket"), ("record_ids", "=", str(ticket["id"]))]
    assert site.admin("agent.audit", "search_count", outcome + touched) == 1


@only_from(LATEST)
def test_proposals_of_a_kind_that_is_gone_open_and_are_never_applied(site, before, approver):
    waiting, applied = (before["renamings"][name] for name in ("waiting", "applied"))
    assert approver.form("agent.proposal", applied["id"])["state"] == "committed"

    with contextlib.suppress(Denied):  # It may be refused, or be closed by the click.
        approver.approve(waiting["id"])

    assert state(site, waiting) not in ("approved", "committed")
    assert site.admin.read("desk.ticket", waiting["ticket_id"], "name") == "Untitled"


@only_from(LATEST)
def test_connections_renew_their_tokens_and_an_ended_one_does_not(site, before):
    site.admin("ir.config_parameter", "set_param", "web.base.url", site.url)
    operator = User(0, "operator", before["people"]["operator"])
    answers = {}
    for name, old in before["connections"].items():
        flow = Flow(site, operator, old["client"]["client_id"])
        answers[name] = flow.refresh(old["tokens"], **old["client"]).json()
    site.admin("ir.config_parameter", "set_param", "web.base.url", "https://odoo.invalid")

    assert answers.pop("ended")["error"] == "invalid_grant"
    for tokens in answers.values():
        renewed = client(site, tokens["access_token"])
        assert reach.tools(renewed) == before["reach"]["role-sales"]["tools"]


def test_the_old_policy_export_imports_as_unchanged(site, before):
    lines = check_policy(site, before["policy"]).splitlines()
    verdicts = itertools.takewhile(lambda line: not line.startswith(("To fix:", "Notice:")), lines)
    assert sorted(verdicts) == [f"{agent}: unchanged" for agent in sorted(before["agents"])]


@only_from(LATEST)
def test_a_third_partys_policy_key_is_still_checked_and_stored(site, before):
    def with_queue(queue):
        return check_policy(site, before["policy"].replace("Repairs", queue))

    assert "ticket_queue: Repairs -> Billing" in with_queue("billing")
    assert "There is no queue" in with_queue("Returns")


def test_the_old_job_completes_the_audit(site):
    run_job(site, "cron_audit_upkeep")
    assert site.admin("agent.audit", "search_count", [("summary", "=", UNDELIVERED)]) == 1


def test_the_old_job_signs_a_checkpoint_with_the_old_key(site, before):
    run_job(site, "cron_audit_checkpoint")
    signed = [("event", "=", "checkpoint"), ("status", "=", "scheduled")]
    [checkpoint] = site.admin("agent.audit", "search_read", signed, ["key"])
    assert checkpoint["key"] == before["public_key"]


def test_the_old_job_expires_an_overdue_proposal(site, before):
    proposal = before["proposals"]["overdue"]
    assert state(site, proposal) == "pending"
    run_job(site, "cron_expire_proposals")
    assert (state(site, proposal), effects(site, proposal)) == ("expired", 0)


def test_the_old_job_warns_of_a_key_that_expires(site, before):
    warning = [
        ("res_model", "=", "agent.agent"),
        ("summary", "like", before["keys"]["analyst"][:12]),
    ]
    assert site.admin("mail.activity", "search_count", warning) == 0
    run_job(site, "cron_warn_of_expiry")
    assert site.admin("mail.activity", "search_count", warning) == 1


def test_both_bridges_verify_the_old_export(release, upgrade, before):
    assert before["audit_versions"] == ([1, 2] if release is LATEST else [1])
    for bridge in (release.bridge_command, [bridge_executable()]):
        assert_verifies(bridge, upgrade.export, before)


def test_an_audit_that_spans_both_releases_verifies(upgrade, site, before, agents, tmp_path):
    agents["analyst"].call("erp_describe")
    file = tmp_path / "audit.jsonl"

    exported, verified = site.cli("export-audit", file), site.cli("verify-audit")

    assert exported.returncode == 0, exported
    assert (verified.returncode, verified.stdout[:3]) == (0, "OK:"), verified
    assert_verifies([bridge_executable()], file, before)
    old, new = (
        [{**json.loads(line), "export_end": None} for line in path.read_text().splitlines()]
        for path in (upgrade.export, file)
    )
    assert new[: len(old)] == old
    assert "erp_describe" in {entry["tool"] for entry in new[len(old) :]}
    assert new[-1]["version"] == 3
