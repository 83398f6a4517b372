<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="review_values">
        <div t-if="row.hidden" class="o_agent_wide text-muted fst-italic">Hidden from you</div>
        <t t-else="">
            <div t-if="not section.is_new" class="o_agent_before">
                <div class="o_agent_value o_agent_old"><bdi t-if="row.old" t-out="row.old"/><i t-else="" class="text-muted">empty</i></div>
                <div t-if="row.was" class="small text-danger fw-bold" t-out="row.was"/>
            </div>
            <div t-att-class="'o_agent_wide' if section.is_new else 'o_agent_after'">
                <div class="o_agent_value o_agent_new"><bdi t-if="row.new" t-out="row.new"/><i t-else="" class="text-muted">empty</i><small t-if="row.old == row.new and not section.is_new" class="ms-2 text-muted">unchanged</small></div>
                <div t-if="row.warning" class="small text-danger fw-bold o_agent_mark" t-out="row.warning"/>
            </div>
        </t>
    </template>

    <template id="review_caution">
        <a t-if="caution.url" t-att-href="caution.url" target="_blank"><bdi t-out="caution.text"/></a>
        <bdi t-else="" t-out="caution.text"/>
    </template>

    <template id="review_section">
        <div class="o_agent_section border rounded mb-2">
            <div class="px-2 py-1 bg-100 border-bottom">
                <span t-if="section.step" class="text-muted me-1">Step <t t-out="section.step"/>:</span>
                <span class="text-muted me-1" t-out="section.kind"/>
                <a t-if="section.url" class="fw-bold" t-att-href="section.url" target="_blank"><bdi t-out="section.title"/></a>
                <bdi t-else="" class="fw-bold" t-out="section.title"/>
                <bdi t-if="section.party" class="ms-2" t-out="section.party"/>
            </div>
            <div t-if="not section.is_new" class="o_agent_row o_agent_head small text-muted">
                <div/>
                <div>Before</div>
                <div>After</div>
            </div>
            <div t-foreach="section.rows" t-as="row" class="o_agent_row">
                <div class="fw-bold">
                    <t t-out="row.label"/>
                    <small t-if="row.note" class="d-block fw-normal text-muted" t-out="row.note"/>
                </div>
                <t t-call="agent_gateway.review_values"/>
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

    <template id="review_table">
        <table t-attf-class="o_agent_table table table-sm mb-3 #{'o_agent_one_field' if has_one_field else ''}">
            <thead>
                <tr>
                    <th class="o_agent_check"><label t-if="has_ticks"><input type="checkbox" class="form-check-input o_agent_tick_all" checked="checked" aria-label="Tick all rows"/></label></th>
                    <th class="o_agent_record">
                        Record
                        <span t-if="has_ticks" class="ms-2 fw-normal text-muted"><span class="o_agent_ticked"/>/<t t-out="len(lines)"/></span>
                    </th>
                    <th class="o_agent_changes">
                        <div t-if="not all(line.section.is_new for line in lines)" class="o_agent_row"><div>Field</div><div>Before</div><div>After</div></div>
                    </th>
                </tr>
            </thead>
            <tbody>
                <tr t-foreach="lines" t-as="line" t-att-class="'o_agent_problem' if line.problems else 'text-muted' if line.outcome else None">
                    <t t-set="section" t-value="line.section"/>
                    <td class="o_agent_check">
                        <label>
                            <input t-if="has_ticks" type="checkbox" class="form-check-input o_agent_tick" t-att-checked="not line.is_stale" t-att-disabled="line.is_stale"
                                   t-att-data-proposal="id" t-att-data-row="line.number" t-att-data-group="line.group" t-att-aria-label="section.title"/>
                            <small class="text-muted" t-out="line.number"/>
                        </label>
                    </td>
                    <td class="o_agent_record">
                        <a t-if="section.url" t-att-href="section.url" t-att-title="section.kind" target="_blank"><bdi t-out="section.title"/></a>
                        <t t-else=""><bdi t-out="section.title"/> <small class="text-muted" t-out="section.kind"/></t>
                        <bdi t-if="section.party" class="ms-2 small text-muted" t-out="section.party"/>
                        <span t-if="line.outcome" class="badge text-bg-secondary ms-2" t-out="line.outcome"/>
                        <div t-foreach="line.problems" t-as="caution" class="small text-danger fw-bold"><t t-call="agent_gateway.review_caution"/></div>
                    </td>
                    <td class="o_agent_changes">
                        <div t-foreach="section.rows" t-as="row" class="o_agent_row">
                            <div class="o_agent_label text-muted"><t t-out="row.label"/><small t-if="row.note" class="d-block" t-out="row.note"/></div>
                            <t t-call="agent_gateway.review_values"/>
                        </div>
                    </td>
                </tr>
            </tbody>
        </table>
    </template>

    <template id="review_batch">
        <div t-foreach="pages" t-as="page" class="o_agent_page">
            <t t-set="proposal" t-value="page[0]"/>
            <h4 class="mt-3">
                <label class="fw-bold">
                    <input t-if="not page[1]" type="checkbox" class="form-check-input o_agent_tick me-1" checked="checked" t-att-data-proposal="proposal.id" data-group="all"/>
                    #<t t-out="proposal.id"/> <bdi t-out="proposal.title"/>
                </label>
                <small t-if="proposal.operator_id" class="ms-2 fw-normal text-muted">for <t t-out="proposal.operator_id.name"/></small>
            </h4>
            <t t-out="page[2]"/>
        </div>
    </template>

    <template id="review_names">
        <ul class="text-muted mb-0">
            <li t-foreach="proposals" t-as="proposal">#<t t-out="proposal.id"/> <bdi class="fw-bold" t-out="proposal.subject"/> <bdi t-out="proposal.gist"/></li>
        </ul>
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
            <div t-if="refusal" t-attf-class="alert #{'alert-danger' if is_lost else 'alert-warning'} o_agent_forecast" role="status">
                <div t-if="not is_lost" class="fw-bold">This cannot be applied at the moment</div>
                <div t-else="" class="fw-bold">This can no longer be applied</div>
                <div t-out="refusal"/>
            </div>
            <t t-call="agent_gateway.review_made"/>
            <div t-if="is_expired" class="alert alert-danger o_agent_forecast" role="status">This proposal has expired, so it can no longer be applied.</div>
            <div t-if="conflicts" class="alert alert-warning o_agent_conflicts" role="status">
                <div class="fw-bold">In conflict: another waiting proposal changes or creates the same</div>
                <div t-foreach="conflicts" t-as="caution"><t t-call="agent_gateway.review_caution"/></div>
            </div>
            <div t-if="origins" class="alert alert-warning o_agent_origins" role="status">
                <div class="fw-bold">The agent had just read text from outside, so this needs a person</div>
                <div t-foreach="origins" t-as="caution" class="text-break">
                    <t t-call="agent_gateway.review_caution"/>
                    <div t-if="caution.values" class="small fw-bold ms-3">Proposed values found in it: <bdi t-out="' · '.join(caution.values)"/></div>
                </div>
                <div t-if="more_origins">Further messages and files: <t t-out="more_origins"/></div>
            </div>
            <div t-if="not_undone" class="alert alert-warning o_agent_not_undone" role="status">
                <div class="fw-bold">These rows stay as they are</div>
                <div t-foreach="not_undone" t-as="caution"><t t-call="agent_gateway.review_caution"/></div>
            </div>
            <div t-if="is_orphan" class="alert alert-warning" role="status">A model, field or app that this proposal names no longer exists, so it can no longer be applied or undone.</div>
            <div t-if="concerns" class="alert alert-warning" role="status">
                <div class="fw-bold">Why this always needs a person</div>
                <div t-foreach="concerns" t-as="concern" t-out="concern"/>
            </div>
            <div t-if="duplicates" class="alert alert-warning" role="status">
                <div class="fw-bold">Likely duplicate: this may exist already</div>
                <div t-foreach="duplicates" t-as="caution"><t t-call="agent_gateway.review_caution"/></div>
            </div>
            <div t-if="cautions" class="alert alert-warning o_agent_cautions" role="status">
                <div class="fw-bold">The agent was warned</div>
                <div t-foreach="cautions" t-as="caution"><t t-call="agent_gateway.review_caution"/></div>
            </div>
            <t t-if="lines" t-call="agent_gateway.review_table"/>
            <t t-else=""><t t-foreach="sections" t-as="section" t-call="agent_gateway.review_section"/></t>
            <div t-if="no_undo" class="small text-muted o_agent_no_undo" t-out="no_undo"/>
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
