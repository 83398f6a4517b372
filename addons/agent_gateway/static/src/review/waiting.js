import { Component, useEffect, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { patch } from "@web/core/utils/patch";
import { createElement } from "@web/core/utils/xml";
import { session } from "@web/session";
import { FormCompiler } from "@web/views/form/form_compiler";
import { FormRenderer } from "@web/views/form/form_renderer";

/** Says on a record's own form that a proposal waits. The form does not wait for the answer. */
class Waiting extends Component {
    static template = "agent_gateway.Waiting";
    static props = { record: Object };

    setup() {
        const orm = useService("orm");
        this.state = useState({ proposals: [] });
        useEffect(
            ({ resModel, resId }) => {
                let isCurrent = true;
                if (this.state.proposals.length) {
                    this.state.proposals = [];
                }
                if (resId && session.agent_gateway_models?.includes(resModel)) {
                    orm.silent.call("agent.proposal", "waiting_on", [resModel, resId]).then((found) => {
                        if (isCurrent) {
                            this.state.proposals = found;
                        }
                    });
                }
                return () => (isCurrent = false);
            },
            () => [this.props.record]
        );
    }
}

patch(FormRenderer.prototype, { agentWaiting: Waiting });

patch(FormCompiler.prototype, {
    compileSheet() {
        const background = super.compileSheet(...arguments);
        background.prepend(
            createElement("t", {
                "t-if": "__comp__.agentWaiting",
                "t-component": "__comp__.agentWaiting",
                record: "__comp__.props.record",
            })
        );
        return background;
    },
});
