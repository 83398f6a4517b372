import { Component } from "@odoo/owl";
import { Dialog } from "@web/core/dialog/dialog";
import { registry } from "@web/core/registry";

/** The reply to Try a Tool, as text. It opens over the trial, which stays for the next try. */
class ShowReply extends Component {
    static template = "agent_gateway.ShowReply";
    static components = { Dialog };
    static props = { tool: String, refused: Boolean, rehearsed: Boolean, text: String, close: Function };
}

registry.category("actions").add("agent_gateway.show_reply", (env, { params }) => {
    const { tool, refused, rehearsed, text } = params;
    env.services.dialog.add(ShowReply, { tool, refused, rehearsed, text });
});
