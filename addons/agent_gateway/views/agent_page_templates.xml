<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="page" name="An Agent's Page">
        <div class="o_agent_page">
            <section t-foreach="sections" t-as="section">
                <h3 t-out="section.title"/>
                <div t-foreach="section.rows" t-as="row" class="o_agent_page_row">
                    <h4 t-if="row.subject" t-out="row.subject"/>
                    <ul><li t-foreach="row.lines" t-as="line" t-out="line"/></ul>
                </div>
            </section>
        </div>
    </template>

    <template id="report_agent" name="An Agent's Page, to Print">
        <t t-set="title" t-value="', '.join(docs.mapped('name'))"/>
        <t t-call="web.html_container">
            <t t-foreach="docs" t-as="agent">
                <div class="article o_agent_printed" t-att-data-oe-model="agent._name" t-att-data-oe-id="agent.id">
                    <h2 t-out="agent.name"/>
                    <p class="text-muted">
                        <span t-out="context_timestamp(datetime.datetime.now())" t-options="{'widget': 'date'}"/>
                        · <span>Revision</span> <span t-out="agent.revision[:12]"/>
                    </p>
                    <t t-call="agent_gateway.page"><t t-set="sections" t-value="agent._page()"/></t>
                </div>
            </t>
        </t>
    </template>
    <record id="action_report_agent" model="ir.actions.report">
        <field name="name">Agent's Page</field>
        <field name="model">agent.agent</field>
        <field name="report_type">qweb-pdf</field>
        <field name="report_name">agent_gateway.report_agent</field>
        <field name="binding_model_id" ref="model_agent_agent"/>
    </record>
</odoo>
