import { Component, useState } from "@odoo/owl";
import { CopyButton } from "@web/core/copy_button/copy_button";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";

/** A new key and each client's configuration. It makes no request, so the key stays here. */
class ShowKey extends Component {
    static template = "agent_gateway.ShowKey";
    static components = { CopyButton };
    static props = ["*"];

    setup() {
        this.actions = useService("action");
        this.copy = { copyText: _t("Copy"), successText: _t("Copied"), icon: "fa-clone" };
        this.clients = [
            {
                id: "claude_desktop",
                label: "Claude Desktop",
                where: _t("Add this under Settings, Developer, Edit Config. Then restart Claude."),
            },
            {
                id: "claude_code",
                label: "Claude Code",
                where: _t(
                    "Run this in a terminal. To replace an earlier key, first run: %s",
                    `claude mcp remove --scope user ${this.props.action.params.name}`
                ),
            },
            {
                id: "cursor",
                label: "Cursor",
                where: _t("Add this to .cursor/mcp.json in your home folder."),
            },
            {
                id: "vs_code",
                label: "VS Code",
                where: _t("Run the command MCP: Open User Configuration, and add this."),
            },
            {
                id: "terminal",
                label: _t("Check"),
                where: _t("Run this in a terminal. It names the agent, or the fault and its fix."),
            },
        ];
        this.state = useState({ client: this.clients[0] });
    }

    get configuration() {
        return this.props.action.params.configurations[this.state.client.id];
    }

    get command() {
        return this.props.action.params.commands[this.state.client.id];
    }

    done() {
        const close = { type: "ir.actions.act_window_close" };
        return this.actions.doAction(this.props.action.params.next || close);
    }
}

registry.category("actions").add("agent_gateway.show_key", ShowKey);
