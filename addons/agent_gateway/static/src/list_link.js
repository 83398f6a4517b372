import { router } from "@web/core/browser/router";
import { registry } from "@web/core/registry";

// The page behind a reply's list_url. The server says which window opens in its place.
function openList(env) {
    return env.services.orm.call("agent.list", "open", [String(router.current.of)]);
}
openList.path = "agent_list";

registry.category("actions").add("agent_list", openList);
