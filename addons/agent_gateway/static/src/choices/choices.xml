<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="agent_gateway.Ticks">
        <div>
            <CheckBox t-foreach="choices" t-as="choice" t-key="choice[0]" value="ticked.includes(choice[0])" disabled="props.readonly"
                      onChange="(isTicked) => this.toggle(choice[0], isTicked)">
                <t t-esc="choice[1]"/>
            </CheckBox>
        </div>
    </t>
    <t t-name="agent_gateway.Choice">
        <span t-if="props.readonly" t-esc="label"/>
        <select t-else="" class="o_input" t-att-id="props.id" t-on-change="choose">
            <option value=""/>
            <option t-foreach="choices" t-as="choice" t-key="choice[0]" t-att-value="choice[0]" t-att-selected="choice[0] === value" t-esc="choice[1]"/>
        </select>
    </t>
</templates>
