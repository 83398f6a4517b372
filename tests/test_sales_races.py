"""Drafts under lost replies, conflicts and simultaneous calls.

A trigger stops a transaction at a chosen statement, so that each test gets the one order of events
that it is about.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from harness import Refused
from harness.bridge import proxy
from harness.site import unique

pytestmark = pytest.mark.slow

CREATE, ADD = "odoo_create_sale_order_draft", "odoo_add_order_line"
TOOLS = [CREATE, ADD, "erp_describe"]
POLICY = {"mode": "read-write", "tools": TOOLS, "quota": {"calls_at_once": 10}}
GATE = 7_301
NEW_ORDER = "INSERT ON sale_order FOR EACH ROW"
NEW_LINE = "INSERT ON sale_order_line FOR EACH ROW"
CONFIRMATION = "UPDATE ON sale_order FOR EACH ROW WHEN (NEW.state = 'sale')"


@pytest.fixture
def sale(odoo):
    name = unique("racer")
    key = odoo.make_agent(POLICY | {"limits": {"max_amount": 250}}, name=name)
    goods = [{"name": name, "list_price": price, "taxes_id": []} for price in (100, 0)]
    product, sample = odoo.admin("product.product", "create", goods)
    customer = odoo.admin("res.partner", "create", {"name": name})
    lines = [{"product_id": product, "quantity": 1}]
    request = {"customer_id": customer, "lines": lines, "idempotency_key": "order"}
    call = odoo.gateway(key).call

    def add(order_id, product_id):
        line = {"product_id": product_id, "quantity": 1, "idempotency_key": unique("line")}
        return call(ADD, order_id=order_id, **line)

    def orders():
        return odoo.admin("sale.order", "search", [("partner_id", "=", customer)])

    made = {"name": name, "key": key, "product": product, "sample": sample, "request": request}
    return SimpleNamespace(**made, call=call, add=add, orders=orders)


@contextmanager
def trigger(odoo, event, action):
    body = f"$$ BEGIN {action}; RETURN NULL; END $$ LANGUAGE plpgsql"
    odoo.sql(f"CREATE FUNCTION race() RETURNS trigger AS {body}")
    try:
        odoo.sql(f"CREATE TRIGGER race AFTER {event} EXECUTE FUNCTION race()")
        yield
    finally:
        odoo.sql("DROP FUNCTION race() CASCADE")


def race(odoo, event, *jobs):
    """Stop the first job at `event`, start the others until each waits for it, then let go."""
    stop = f"PERFORM pg_advisory_xact_lock_shared({GATE})"
    with (
        trigger(odoo, event, stop),
        ThreadPoolExecutor(len(jobs)) as pool,
        closing(odoo.connect()) as connection,
    ):
        connection.autocommit = True
        cursor, futures = connection.cursor(), []
        cursor.execute("SELECT pg_advisory_lock(%s)", [GATE])
        for job in jobs:
            futures.append(pool.submit(job))
            wait_until_blocked(cursor, futures)
    return futures


def wait_until_blocked(cursor, futures):
    give_up = time.monotonic() + 60
    while time.monotonic() < give_up:
        assert not futures[-1].done(), f"It did not wait: {futures[-1].result()}"
        cursor.execute(
            "SELECT count(*), pg_sleep(0.005) FROM pg_stat_activity"
            " WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        if cursor.fetchone()[0] >= len(futures):
            return
    pytest.fail("The call never reached the database.")


def test_a_reply_lost_after_the_commit_leaves_one_order_whose_number_the_retry_learns(odoo, sale):
    with proxy(odoo.url) as network, odoo.mcp(sale.key, ODOO_URL=network.url) as agent:
        agent.tools()
        network.drop = True
        with pytest.raises(Refused) as lost:
            agent.call(CREATE, **sale.request)
        assert lost.value.body["retryable"]
        [order_id] = sale.orders()
        network.drop = False
        again = agent.call(CREATE, **sale.request)
    assert again["replayed"]
    assert again["order"]["name"] == odoo.admin.read("sale.order", order_id, "name")
    assert sale.orders() == [order_id]


def test_ten_simultaneous_calls_with_one_key_leave_one_order(odoo, sale):
    calls = race(odoo, NEW_ORDER, *[lambda: sale.call(CREATE, **sale.request)] * 10)
    replies = [call.result() for call in calls]
    assert [reply["replayed"] for reply in replies] == [False] + [True] * 9
    assert [reply["order"]["id"] for reply in replies] == sale.orders() * 10


def test_a_serialization_failure_gives_one_order_one_charge_and_one_outcome(odoo, sale):
    odoo.sql("CREATE SEQUENCE race_tries")
    fail_once = "IF nextval('race_tries') = 1 THEN RAISE serialization_failure; END IF"
    with trigger(odoo, NEW_ORDER, fail_once):
        reply = sale.call(CREATE, **sale.request)
    assert odoo.sql("SELECT last_value FROM race_tries") == [(2,)]
    odoo.sql("DROP SEQUENCE race_tries")
    assert sale.orders() == [reply["order"]["id"]]
    writes = sale.call("erp_describe")["quota"]["writes_per_day"]
    assert writes["limit"] - writes["left"] == 1
    query = "SELECT event FROM agent_audit WHERE agent = %s AND tool = %s ORDER BY sequence"
    assert odoo.sql(query, [sale.name, CREATE]) == [("intent",), ("outcome",)]


def test_a_line_that_meets_an_earlier_confirmation_is_refused(odoo, sale):
    order_id = sale.call(CREATE, **sale.request)["order"]["id"]
    confirmed, added = race(
        odoo,
        CONFIRMATION,
        lambda: odoo.admin("sale.order", "action_confirm", [order_id]),
        lambda: sale.add(order_id, sale.sample),
    )
    assert confirmed.result()
    with pytest.raises(Refused, match="invalid_state"):
        added.result()
    assert len(odoo.admin.read("sale.order", order_id, "order_line")) == 1


def test_a_confirmation_that_meets_an_earlier_line_takes_it_in(odoo, sale):
    """The line is free, so it changes no total that would make the two conflict by themselves."""
    order_id = sale.call(CREATE, **sale.request)["order"]["id"]
    added, confirmed = race(
        odoo,
        NEW_LINE,
        lambda: sale.add(order_id, sale.sample),
        lambda: odoo.admin("sale.order", "action_confirm", [order_id]),
    )
    assert added.result()["order"]["state"] == "draft"
    assert confirmed.result()
    delivered = odoo.sql(
        "SELECT l.product_id, l.state FROM sale_order_line l"
        " JOIN stock_move m ON m.sale_line_id = l.id WHERE l.order_id = %s ORDER BY l.id",
        [order_id],
    )
    assert delivered == [(sale.product, "sale"), (sale.sample, "sale")]


def test_two_simultaneous_lines_cannot_pass_the_amount_limit_together(odoo, sale):
    order_id = sale.call(CREATE, **sale.request)["order"]["id"]
    first, second = race(odoo, NEW_LINE, *[lambda: sale.add(order_id, sale.product)] * 2)
    assert first.result()["order"]["amount_untaxed"] == 200
    assert second.result()["proposal"]["beyond_limits"] == ["max_amount"]
    assert odoo.admin.read("sale.order", order_id, "amount_untaxed") == 200
