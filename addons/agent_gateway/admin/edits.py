"""What an edit on the agent's form brings with it. A role or a tool brings its rules."""

from ..kernel.core.canonical import Json
from ..kernel.orm.types import Env, Records
from ..kernel.policy import document, needs, roles
from ..kernel.policy.compiling import implied_tools


def follow_up(agent: Records, previous: Json) -> bool:
    """Whether it changed the policy. ``previous`` is the policy as it was last recorded."""
    env, edited = agent.env, agent._policy_document()
    wanted = dict(edited)
    if "tools" not in previous and (tools := _with_implied_tools(agent, previous, edited)):
        wanted["tools"] = tools
    wanted["models"] = _with_new_tools(env, previous, wanted)
    before = roles.remembered(agent.brought_by_roles)
    wanted, brought = roles.settled(env, wanted, before, None)
    if (wanted, brought) == (edited, before):
        return False
    values = document.changed_values(agent, edited, wanted)
    agent._editing().write({**values, "brought_by_roles": roles.to_store(brought)})
    return True


def _with_implied_tools(agent: Records, previous: Json, edited: Json) -> list[str] | None:
    """The first tool that is granted by name must not cost the agent those that its rules imply."""
    rows, is_listed = agent.tool_rule_ids, "tools" in edited
    granted = set(rows.filtered("granted").mapped("tool"))
    if (is_listed and not previous) or not (is_listed or granted):
        return None
    implied = set(implied_tools(agent.env, edited))
    # A row that has only ever held a quota does not take its tool away.
    unticked = set(rows.mapped("tool")) - granted - set(previous.get("quota", {}).get("tools", ()))
    return sorted((implied | granted) - unticked) if is_listed or granted - implied else None


def _with_new_tools(env: Env, previous: Json, current: Json) -> Json:
    """The rules with what the new tools show, less what the administrator had taken off them."""
    old = needs.granted_tools(env, previous)
    new = [tool for tool in needs.granted_tools(env, current) if tool not in old]
    own, rules = current["models"], needs.with_rules(env, current, new)["models"]
    essential = {model for tool in new for model in needs.essential(env, tool)}
    for model, names in needs.added(own, needs.with_rules(env, current, old)["models"]).items():
        if model in own:
            rules[model]["read"] = [n for n in rules[model].get("read", ()) if n not in names]
        elif model not in essential:
            rules.pop(model, None)
    return dict(rules)
