import { Component, useEffect, useRef, xml } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { standardFieldProps } from "@web/views/fields/standard_field_props";
import { FormController } from "@web/views/form/form_controller";
import { formView } from "@web/views/form/form_view";

const ticksIn = (element) => [...element.querySelectorAll("input.o_agent_tick")];
const groupOf = (tick) => `${tick.dataset.proposal}:${tick.dataset.group}`;

/** The page that the server renders. What was unticked stays so when it is rendered again. */
class Review extends Component {
    static template = xml`
        <div t-ref="root" tabindex="0" style="outline: none" t-on-change="onChange">
            <t t-out="props.record.data[props.name] || ''"/>
        </div>`;
    static props = standardFieldProps;

    setup() {
        this.root = useRef("root");
        this.unticked = new Set();
        useEffect(() => this.showTicks());
    }

    onChange({ target }) {
        const isAll = target.matches(".o_agent_tick_all");
        for (const tick of isAll ? ticksIn(target.closest("table")) : [target]) {
            this.unticked[target.checked ? "delete" : "add"](groupOf(tick));
        }
        this.showTicks();
    }

    showTicks() {
        for (const tick of ticksIn(this.root.el)) {
            tick.checked = !tick.disabled && !this.unticked.has(groupOf(tick));
        }
        for (const all of this.root.el.querySelectorAll(".o_agent_tick_all")) {
            const table = all.closest("table");
            const possible = ticksIn(table).filter((tick) => !tick.disabled);
            const count = possible.filter((tick) => tick.checked).length;
            all.checked = count === possible.length;
            all.indeterminate = count > 0 && !all.checked;
            table.querySelector(".o_agent_ticked").textContent = count;
        }
    }
}

/** Sends the ticked rows with the buttons that decide on them. */
class DecisionController extends FormController {
    setup() {
        super.setup();
        // The second half of a double click would approve the proposal that has just opened.
        const once = (event) => {
            if (event.detail > 1 && event.target.closest("button[name=approve]")) {
                event.stopPropagation();
            }
        };
        useEffect(
            (root) => {
                root.addEventListener("click", once, true);
                return () => root.removeEventListener("click", once, true);
            },
            () => [this.rootRef.el]
        );
    }

    async beforeExecuteActionButton(clickParams) {
        if (["approve", "action_approve", "action_ask_reason"].includes(clickParams.name)) {
            const rows = {};
            for (const tick of ticksIn(this.rootRef.el)) {
                const { proposal, row } = tick.dataset;
                // A tick with no row stands for a whole proposal, which needs no list.
                if (row || !tick.checked) {
                    rows[proposal] ??= [];
                }
                if (row && tick.checked) {
                    rows[proposal].push(Number(row));
                }
            }
            clickParams.buttonContext = { ticked_rows: rows };
        }
        return super.beforeExecuteActionButton(...arguments);
    }
}

registry.category("fields").add("agent_review", { component: Review, supportedTypes: ["html"] });
registry.category("views").add("agent_decision", { ...formView, Controller: DecisionController });

registry.category("actions").add("agent_gateway.open_next", async (env, { params }) => {
    const { action } = env.services;
    await action.doAction({ type: "ir.actions.act_window_close", infos: { noReload: true } });
    await action.switchView("form", { resId: params.id });
});
