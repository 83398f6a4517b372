import { Component } from "@odoo/owl";
import { CheckBox } from "@web/core/checkbox/checkbox";
import { registry } from "@web/core/registry";
import { standardFieldProps } from "@web/views/fields/standard_field_props";

/** A box to tick for each choice that another field offers. The value is their names, as text. */
class Ticks extends Component {
    static template = "agent_gateway.Ticks";
    static components = { CheckBox };
    static props = { ...standardFieldProps, choices: String };

    get ticked() {
        return (this.props.record.data[this.props.name] || "").split(/[\s,]+/).filter(Boolean);
    }

    /** A name that is no longer offered keeps its box, so that it can be taken off. */
    get choices() {
        const offered = new Map(this.props.record.data[this.props.choices] || []);
        return [...new Map([...this.ticked.map((name) => [name, name]), ...offered])].sort();
    }

    toggle(name, isTicked) {
        const others = this.ticked.filter((other) => other !== name);
        const names = isTicked ? [...others, name] : others;
        return this.props.record.update({ [this.props.name]: names.join(" ") });
    }
}

registry.category("fields").add("agent_ticks", {
    component: Ticks,
    supportedTypes: ["char"],
    extractProps: ({ options }) => ({ choices: options.choices }),
});

/** One of the choices that another field offers, which may be a field of the parent record. */
class Choice extends Component {
    static template = "agent_gateway.Choice";
    static props = { ...standardFieldProps, choices: String };

    get value() {
        return this.props.record.data[this.props.name] || "";
    }

    get choices() {
        const steps = this.props.choices.split(".");
        const offered = steps.reduce((held, step) => held[step], this.props.record.evalContext);
        return [...(offered || [])].sort((one, other) => one[1].localeCompare(other[1]));
    }

    get label() {
        return new Map(this.choices).get(this.value) || this.value;
    }

    choose(event) {
        return this.props.record.update({ [this.props.name]: event.target.value || false });
    }
}

registry.category("fields").add("agent_choice", {
    component: Choice,
    supportedTypes: ["char"],
    extractProps: ({ options }) => ({ choices: options.choices }),
});
