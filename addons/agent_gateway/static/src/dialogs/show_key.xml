<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="agent_gateway.ShowKey">
        <div class="o_agent_show_key p-3">
            <p>Copy the key or a configuration now. Odoo keeps only a hash and cannot show the key again.</p>
            <t t-call="agent_gateway.CopyBlock">
                <t t-set="text" t-value="props.action.context.default_key"/>
                <t t-set="name" t-value="'key'"/>
            </t>

            <h4 class="mt-4">1. Install the bridge where the client runs</h4>
            <p>It is not on PyPI. Run this in a copy of the project's repository.</p>
            <t t-call="agent_gateway.CopyBlock">
                <t t-set="text" t-value="'uv tool install ./bridge'"/>
                <t t-set="name" t-value="'install'"/>
            </t>

            <h4 class="mt-4">2. Configure the client</h4>
            <div t-if="props.action.params.plain_url" class="alert alert-warning" role="alert">
                <div>Odoo gives this as its address, so the key would travel unencrypted. Behind a proxy, set the system parameter web.base.url to the HTTPS address and web.base.url.freeze to True. Correct the address below by hand.</div>
                <code t-esc="props.action.params.plain_url"/>
            </div>
            <div class="nav nav-tabs mb-2" role="tablist">
                <button t-foreach="clients" t-as="client" t-key="client.id" type="button" role="tab"
                        class="nav-link" t-att-class="{ active: client.id === state.client.id }"
                        t-att-aria-selected="client.id === state.client.id ? 'true' : 'false'"
                        t-on-click="() => state.client = client" t-esc="client.label"/>
            </div>
            <t t-if="command">
                <p>Run this in a terminal. It prints the configuration below with the bridge's full path, which a desktop app needs.</p>
                <t t-call="agent_gateway.CopyBlock">
                    <t t-set="text" t-value="command"/>
                    <t t-set="name" t-value="'command'"/>
                </t>
            </t>
            <p class="mt-3" t-esc="state.client.where"/>
            <t t-call="agent_gateway.CopyBlock">
                <t t-set="text" t-value="configuration"/>
                <t t-set="name" t-value="'configuration'"/>
            </t>
        </div>
        <div class="sticky-bottom bg-view border-top p-3">
            <button name="done" type="button" class="btn btn-primary" t-on-click="done">Done</button>
        </div>
    </t>

    <!-- A click selects the text, since browsers allow the button's clipboard over HTTPS only. -->
    <t t-name="agent_gateway.CopyBlock">
        <div class="d-flex align-items-start gap-2 p-2 border rounded bg-100">
            <pre class="o_agent_text flex-grow-1 align-self-center user-select-all" t-att-name="name" t-esc="text"/>
            <CopyButton t-props="{ ...copy, content: text, className: 'btn-sm btn-secondary' }"/>
        </div>
    </t>
</templates>
