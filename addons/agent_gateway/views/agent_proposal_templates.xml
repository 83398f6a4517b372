<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="review_section">
        <div class="o_agent_section border rounded mb-2">
            <div class="px-2 py-1 bg-100 border-bottom">
                <span class="text-muted me-1" t-out="section.kind"/>
                <a t-if="section.url" class="fw-bold" t-att-href="section.url" target="_blank"><bdi t-out="section.title"/></a>
                <bdi t-else="" class="fw-bold" t-out="section.title"/>
            </div>
            <div t-if="not section.is_new" class="o_agent_row o_agent_head small text-muted">
                <div/>
                <div>Before</div>
                <div>After</div>
            </div>
            <div t-foreach="section.rows" t-as="row" t-attf-class="o_agent_row #{'o_agent_single' if section.is_new else ''}">
                <div class="fw-bold">
                    <t t-out="row.label"/>
                    <small t-if="row.note" class="d-block fw-normal text-muted" t-out="row.note"/>
                </div>
                <div t-if="row.hidden" class="o_agent_wide text-muted fst-italic">Hidden from you</div>
                <t t-else="">
                    <div t-if="not section.is_new" class="o_agent_value o_agent_old"><bdi t-if="row.old" t-out="row.old"/><i t-else="" class="text-muted">empty</i></div>
                    <div class="o_agent_value o_agent_new"><bdi t-if="row.new" t-out="row.new"/><i t-else="" class="text-muted">empty</i><small t-if="row.old == row.new and not section.is_new" class="ms-2 text-muted">unchanged</small><div t-if="row.warning" class="small text-danger fw-bold" t-out="row.warning"/></div>
                </t>
            </div>
        </div>
    </template>

    <template id="review">
        <div class="o_agent_review">
            <div t-if="is_orphan" class="alert alert-warning" role="status">A model, field or app that this proposal names no longer exists, so it can no longer be applied or undone.</div>
            <div t-if="concerns" class="alert alert-warning" role="status">
                <div class="fw-bold">Why this always needs a person</div>
                <div t-foreach="concerns" t-as="concern" t-out="concern"/>
            </div>
            <div t-if="duplicates" class="alert alert-warning" role="status">
                <div class="fw-bold">Likely duplicate: this may exist already</div>
                <div t-foreach="duplicates" t-as="found"><a t-att-href="found[1]" target="_blank"><bdi t-out="found[0]"/></a></div>
            </div>
            <t t-foreach="sections" t-as="section" t-call="agent_gateway.review_section"/>
            <t t-if="messages">
                <h5 class="mt-3">What Odoo sends with it</h5>
                <div t-if="hides_messages" class="text-muted fst-italic">Hidden from you</div>
                <t t-else="">
                    <div t-foreach="messages" t-as="message" class="o_agent_section border rounded mb-2">
                        <div class="px-2 py-1 bg-100 border-bottom">
                            <span class="text-muted me-1" t-out="message['channel']"/>
                            <bdi class="fw-bold text-break" t-out="message['to']"/>
                            <span t-if="message['outside']" class="badge text-bg-warning ms-2">Outside the company</span>
                        </div>
                        <div class="px-2 py-1">
                            <div t-if="message['subject']" class="fw-bold"><bdi t-out="message['subject']"/></div>
                            <div class="o_agent_value"><bdi t-out="message['text']"/></div>
                        </div>
                    </div>
                </t>
            </t>
            <t t-if="stays">
                <h5 class="mt-3">What stays as the agent's change left it</h5>
                <t t-foreach="stays" t-as="section" t-call="agent_gateway.review_section"/>
            </t>
            <div t-if="reason" class="border-start border-3 ps-2 my-3">
                <div class="small text-muted">The agent's own words, not verified</div>
                <div class="o_agent_value fst-italic"><bdi t-out="reason"/></div>
            </div>
            <div t-if="automations" class="alert alert-warning my-3" role="status">
                <div class="fw-bold">Automations that this change starts</div>
                <div t-foreach="automations" t-as="name" t-out="name"/>
            </div>
            <t t-if="effects or created or deleted">
                <h5 class="mt-3">What Odoo changes with it</h5>
                <t t-foreach="effects" t-as="section" t-call="agent_gateway.review_section"/>
                <div t-if="more_effects">Further records changed: <t t-out="more_effects"/></div>
                <div t-foreach="created" t-as="count">Created: <t t-out="count[0]"/> (<t t-out="count[1]"/>)</div>
                <div t-foreach="deleted" t-as="count" class="text-danger">Deleted: <t t-out="count[0]"/> (<t t-out="count[1]"/>)</div>
            </t>
        </div>
    </template>
</odoo>
