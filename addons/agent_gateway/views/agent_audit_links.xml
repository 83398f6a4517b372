<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="action_agent_audit" model="ir.actions.act_window">
        <field name="name">Audit</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">list,form</field>
        <field name="domain">[('agent_ref', '=', active_id)]</field>
    </record>
    <record id="action_agent_statistics" model="ir.actions.act_window">
        <field name="name">Statistics</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">graph,pivot,list,form</field>
        <field name="domain">[('agent_ref', '=', active_id), ('event', '=', 'outcome'), ('tool', '!=', 'approve')]</field>
    </record>
    <record id="view_agent_form_audit" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="inherit_id" ref="view_agent_form"/>
        <field name="arch" type="xml">
            <div name="button_box" position="inside">
                <button name="%(action_agent_audit)d" type="action" class="oe_stat_button" icon="fa-history" string="Audit"/>
                <button name="%(action_agent_statistics)d" type="action" class="oe_stat_button" icon="fa-bar-chart" string="Statistics"/>
            </div>
        </field>
    </record>

    <!-- A menu entry, unlike a button with a count, costs nothing when a record is opened. -->
    <record id="action_record_audit" model="ir.actions.server">
        <field name="name">Agent Audit</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="binding_model_id" ref="base.model_res_partner"/>
        <field name="binding_view_types">form</field>
        <field name="state">code</field>
        <field name="code">action = model._action_for_record(env.context.get("active_model"), env.context.get("active_id"))</field>
    </record>
    <function model="ir.actions.server" name="_agent_offer_to" eval="[[ref('action_record_audit')], 'agent_gateway.group_auditor']"/>

    <template id="report_contact" name="What Agents Did with a Contact's Data">
        <t t-call="web.html_container">
            <div t-foreach="docs" t-as="contact" class="article o_agent_printed">
                <t t-set="found" t-value="contact.env['agent.audit']._report_on(contact)"/>
                <h2>Agents and the data of <span t-out="contact.display_name"/></h2>
                <p>It covers this contact, their own contacts, the documents and messages that name them, and merged duplicates.</p>
                <p t-if="found['complete_from']">
                    It is complete from <strong t-out="found['complete_from']" t-options="{'widget': 'datetime'}"/>.
                    Earlier calls may be missing.
                </p>
                <p t-else="">It is not complete: all entries so far are from an earlier release.</p>
                <p t-if="found['left_out']" class="alert alert-warning" role="status">
                    Calls left out, as they are of other companies or too many to list: <span t-out="found['left_out']"/>
                </p>
                <p t-if="not found['rows']">No call is on record.</p>
                <table t-else="" class="table table-sm">
                    <thead><tr><th>Time</th><th>Agent</th><th>Person</th><th>Client</th><th>Data</th><th>Entry</th></tr></thead>
                    <tbody>
                        <tr t-foreach="found['rows']" t-as="row">
                            <td><span t-field="row[0].time"/></td>
                            <td><t t-out="row[0].agent"/><div class="text-muted" t-out="row[0].tool"/></td>
                            <td t-out="row[0].operator or row[0].actor or ''"/>
                            <td t-out="row[0].client or ''"/>
                            <td>
                                <div t-foreach="row[1]" t-as="use">
                                    <strong><t t-out="use['kind']"/>: <t t-out="found['names'][use['tag']]"/></strong>
                                    <div t-foreach="use['lines']" t-as="line" t-out="line"/>
                                </div>
                            </td>
                            <td t-out="row[0].sequence"/>
                        </tr>
                    </tbody>
                </table>
            </div>
        </t>
    </template>
    <record id="action_report_contact" model="ir.actions.report">
        <field name="name">Agent Data Report</field>
        <field name="model">res.partner</field>
        <field name="report_type">qweb-html</field>
        <field name="report_name">agent_gateway.report_contact</field>
    </record>
    <record id="action_contact_report" model="ir.actions.server">
        <field name="name">Agent Data Report</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="binding_model_id" ref="base.model_res_partner"/>
        <field name="binding_view_types">form</field>
        <field name="state">code</field>
        <!-- sudo: only to read the report's definition. It is rendered with the person's rights. -->
        <field name="code">action = env.ref("agent_gateway.action_report_contact").sudo().report_action(env.context["active_ids"], config=False)</field>
    </record>
    <function model="ir.actions.server" name="_agent_offer_to" eval="[[ref('action_contact_report')], 'agent_gateway.group_auditor']"/>
</odoo>
