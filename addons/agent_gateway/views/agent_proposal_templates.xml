<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="review_section">
        <div class="o_agent_section border rounded mb-2">
            <div class="px-2 py-1 bg-100 border-bottom">
                <span t-if="section.step" class="text-muted me-1">Step <t t-out="section.step"/>:</span>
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

    <template id="review_sections">
        <t t-set="bundles" t-value="bundled(listed)"/>
        <t t-if="bundles">
            <div class="o_agent_summary mb-3">
                <div class="fw-bold">Summary, with the unusual first</div>
                <ul class="mb-0"><li t-foreach="bundles" t-as="bundle"><bdi t-out="bundle.title"/></li></ul>
            </div>
            <t t-foreach="bundles" t-as="bundle">
                <t t-if="bundle.is_open"><t t-foreach="bundle.sections" t-as="section" t-call="agent_gateway.review_section"/></t>
                <details t-else="" class="mb-2">
                    <summary class="py-1"><bdi t-out="bundle.title"/></summary>
                    <t t-foreach="bundle.sections" t-as="section" t-call="agent_gateway.review_section"/>
                </details>
            </t>
        </t>
        <t t-else=""><t t-foreach="listed" t-as="section" t-call="agent_gateway.review_section"/></t>
    </template>

    <template id="review_made">
        <div t-if="made" class="alert alert-success o_agent_made" role="status">
            <span class="fw-bold me-2">Created:</span>
            <a t-foreach="made" t-as="new" class="me-3" t-att-href="new[1]"><bdi t-out="new[0]"/></a>
        </div>
    </template>

    <template id="written">
        <div class="o_agent_review">
            <t t-call="agent_gateway.review_made"/>
            <t t-call="agent_gateway.review_sections"/>
            <div t-if="is_cut" class="text-muted">It changed more records than are shown here.</div>
        </div>
    </template>

    <template id="review">
        <div class="o_agent_review">
            <div t-if="refusal" t-attf-class="alert #{'alert-warning' if is_passing else 'alert-danger'} o_agent_forecast" role="status">
                <div t-if="is_passing" class="fw-bold">This cannot be applied at the moment</div>
                <div t-else="" class="fw-bold">This can no longer be applied</div>
                <div t-out="refusal"/>
            </div>
            <t t-call="agent_gateway.review_made"/>
            <div t-if="is_orphan" class="alert alert-warning" role="status">A model, field or app that this proposal names no longer exists, so it can no longer be applied or undone.</div>
            <div t-if="concerns" class="alert alert-warning" role="status">
                <div class="fw-bold">Why this always needs a person</div>
                <div t-foreach="concerns" t-as="concern" t-out="concern"/>
            </div>
            <div t-if="duplicates" class="alert alert-warning" role="status">
                <div class="fw-bold">Likely duplicate: this may exist already</div>
                <div t-foreach="duplicates" t-as="found"><a t-att-href="found[1]" target="_blank"><bdi t-out="found[0]"/></a></div>
            </div>
            <div t-if="cautions" class="alert alert-warning o_agent_cautions" role="status">
                <div class="fw-bold">The agent was warned</div>
                <div t-foreach="cautions" t-as="caution">
                    <a t-if="caution.url" t-att-href="caution.url" target="_blank"><bdi t-out="caution.text"/></a>
                    <bdi t-else="" t-out="caution.text"/>
                </div>
            </div>
            <t t-set="listed" t-value="sections"/>
            <t t-call="agent_gateway.review_sections"/>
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
                <t t-set="listed" t-value="effects"/>
                <t t-call="agent_gateway.review_sections"/>
                <div t-if="more_effects">Further records changed: <t t-out="more_effects"/></div>
                <div t-foreach="created" t-as="count">Created: <t t-out="count[0]"/> (<t t-out="count[1]"/>)</div>
                <div t-foreach="deleted" t-as="count" class="text-danger">Deleted: <t t-out="count[0]"/> (<t t-out="count[1]"/>)</div>
            </t>
            <details t-if="defaults" class="mt-3 o_agent_defaults">
                <summary class="text-muted py-1">Defaults that Odoo fills in</summary>
                <t t-foreach="defaults" t-as="section" t-call="agent_gateway.review_section"/>
            </details>
        </div>
    </template>
</odoo>
