<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="agent_gateway_oauth.Command">
        <t t-call="agent_gateway.CopyBlock">
            <t t-set="text" t-value="props.record.data[props.name]"/>
            <t t-set="name" t-value="props.name"/>
        </t>
    </t>
</templates>
