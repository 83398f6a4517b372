import { Component } from "@odoo/owl";
import { CopyButton } from "@web/core/copy_button/copy_button";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { standardFieldProps } from "@web/views/fields/standard_field_props";

/** A text to copy, shown whole. Odoo's own widget cuts it at the end of the line. */
class Command extends Component {
    static template = "agent_gateway_oauth.Command";
    static components = { CopyButton };
    static props = standardFieldProps;

    copy = { copyText: _t("Copy"), successText: _t("Copied"), icon: "fa-clone" };
}

registry.category("fields").add("agent_command", { component: Command, additionalClasses: ["d-block"] });
