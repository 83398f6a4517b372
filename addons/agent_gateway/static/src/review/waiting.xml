<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="agent_gateway.Waiting">
        <div t-if="state.proposals.length" class="o_agent_waiting alert alert-info py-2 mb-2" role="status">
            <span class="me-2">An agent's proposal about this record is waiting.</span>
            <t t-foreach="state.proposals" t-as="proposal" t-key="proposal.id">
                <a t-if="proposal.title" class="me-3" t-attf-href="/odoo/agent-proposals/{{proposal.id}}">#<t t-esc="proposal.id"/> <bdi t-esc="proposal.title"/></a>
            </t>
        </div>
    </t>
</templates>
