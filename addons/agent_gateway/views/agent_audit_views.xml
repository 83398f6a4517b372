<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_audit_list" model="ir.ui.view">
        <field name="model">agent.audit</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0" duplicate="0" import="0" decoration-muted="event in ('intent', 'checkpoint')">
                <header>
                    <button name="action_verify" type="object" string="Verify" display="always" class="btn-primary"/>
                    <button name="action_checkpoint" type="object" string="Sign a Checkpoint" display="always"/>
                    <button name="action_export" type="object" string="Signed Export" display="always"/>
                </header>
                <field name="sequence" width="60px" options="{'enable_formatting': false}"/>
                <field name="time"/>
                <field name="agent"/>
                <field name="operator" string="For" optional="show"/>
                <field name="actor" optional="show"/>
                <field name="company" optional="hide"/>
                <field name="client" optional="show"/>
                <field name="session_id" optional="hide"/>
                <field name="event"/>
                <field name="tool"/>
                <field name="status" widget="badge"
                       decoration-success="status in ('ok', 'approved')"
                       decoration-warning="status in ('refused', 'rejected', 'interrupted', 'accepted')"
                       decoration-danger="status in ('error', 'unknown')"/>
                <field name="error" optional="show"/>
                <field name="model" optional="hide"/>
                <field name="record_names" optional="show"/>
                <field name="row_count" optional="show" width="60px"/>
                <field name="duration_ms" optional="hide"/>
                <field name="summary" optional="hide"/>
            </list>
        </field>
    </record>

    <record id="view_audit_form" model="ir.ui.view">
        <field name="model">agent.audit</field>
        <field name="arch" type="xml">
            <form create="0" edit="0" delete="0" duplicate="0">
                <sheet>
                    <div class="oe_button_box" name="button_box">
                        <button name="action_open_records" type="object" class="oe_stat_button" icon="fa-external-link" string="Records" invisible="not record_ids"/>
                        <button name="action_open_proposal" type="object" class="oe_stat_button" icon="fa-check-square-o" string="Proposal" invisible="not proposal"/>
                        <button name="action_open_call" type="object" class="oe_stat_button" icon="fa-list" string="Same Call" invisible="not call_id"/>
                    </div>
                    <div class="oe_title"><h1><field name="display_name"/></h1></div>
                    <group>
                        <group string="What">
                            <field name="time"/>
                            <field name="event"/>
                            <field name="tool" invisible="not tool"/>
                            <field name="status" invisible="not status"/>
                            <field name="error" invisible="not error"/>
                            <field name="model" invisible="not model"/>
                            <field name="record_names" invisible="not record_names"/>
                            <field name="record_ids" invisible="not record_ids" class="text-break"/>
                            <field name="row_count" invisible="event not in ('outcome', 'flood')"/>
                            <field name="duration_ms" invisible="not duration_ms"/>
                        </group>
                        <group string="Who">
                            <field name="agent" invisible="not agent"/>
                            <field name="key" invisible="not key" class="text-break"/>
                            <field name="operator" invisible="not operator"/>
                            <field name="company" invisible="not company"/>
                            <field name="actor" invisible="not actor"/>
                            <field name="approver" invisible="not approver"/>
                            <field name="client" invisible="not client"/>
                            <field name="session_id" invisible="not session_id" class="text-break"/>
                        </group>
                    </group>
                    <separator string="Summary" invisible="not summary"/>
                    <field name="summary" invisible="not summary" class="font-monospace text-break"/>
                    <separator string="What It Changed" invisible="not written"/>
                    <field name="written" class="w-100" invisible="not written"/>
                    <div groups="base.group_system">
                        <separator string="Odoo's Own Words" invisible="not explanation"/>
                        <field name="explanation" invisible="not explanation" class="text-break"/>
                    </div>
                    <group string="Evidence">
                        <field name="call_id" invisible="not call_id" class="font-monospace"/>
                        <field name="proposal" invisible="not proposal" options="{'enable_formatting': false}"/>
                        <field name="digest" invisible="not digest" class="font-monospace text-break"/>
                        <field name="records" invisible="not records" class="font-monospace text-break"/>
                        <field name="shown" invisible="not shown" class="font-monospace text-break"/>
                        <field name="changes_hash" invisible="not changes_hash" class="font-monospace text-break"/>
                        <field name="previous_hash" class="font-monospace text-break"/>
                        <field name="hash" class="font-monospace text-break"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="view_audit_search" model="ir.ui.view">
        <field name="model">agent.audit</field>
        <field name="arch" type="xml">
            <search>
                <field name="agent"/>
                <field name="tool"/>
                <field name="operator"/>
                <field name="actor"/>
                <field name="summary"/>
                <field name="model"/>
                <field name="record_ref"/>
                <field name="sequence"/>
                <field name="proposal"/>
                <field name="call_id" operator="="/>
                <field name="client"/>
                <field name="session_id" operator="="/>
                <filter name="today" string="Today"
                        domain="[('time', '&gt;=', datetime.datetime.combine(context_today(), datetime.time(0, 0, 0)).to_utc().strftime('%Y-%m-%d %H:%M:%S'))]"/>
                <filter name="yesterday" string="Yesterday"
                        domain="[('time', '&gt;=', datetime.datetime.combine(context_today() - relativedelta(days=1), datetime.time(0, 0, 0)).to_utc().strftime('%Y-%m-%d %H:%M:%S')),
                                 ('time', '&lt;', datetime.datetime.combine(context_today(), datetime.time(0, 0, 0)).to_utc().strftime('%Y-%m-%d %H:%M:%S'))]"/>
                <filter name="period" string="Period" date="time"/>
                <separator/>
                <filter name="calls" string="Calls" domain="[('event', '=', 'outcome'), ('tool', '!=', 'approve')]"/>
                <filter name="reads" string="Reads" domain="[('is_read', '=', True)]"/>
                <filter name="writes" string="Writes" domain="[('is_write', '=', True)]"/>
                <filter name="decisions" string="Decisions" domain="[('event', '=', 'decision')]"/>
                <filter name="administration" string="Policies and Keys" domain="[('event', 'in', ('policy', 'key'))]"/>
                <filter name="verifications" string="Verifications" domain="[('event', '=', 'verification')]"/>
                <filter name="checkpoints" string="Checkpoints" domain="[('event', '=', 'checkpoint')]"/>
                <separator/>
                <filter name="refusals" string="Refusals" domain="[('status', '=', 'refused')]"/>
                <filter name="failures" string="Failures" domain="[('status', 'in', ('error', 'interrupted', 'unknown'))]"/>
                <group>
                    <filter name="by_agent" string="Agent" context="{'group_by': 'agent'}"/>
                    <filter name="by_operator" string="Operator" context="{'group_by': 'operator'}"/>
                    <filter name="by_company" string="Company" context="{'group_by': 'company'}"/>
                    <filter name="by_client" string="Client" context="{'group_by': 'client'}"/>
                    <filter name="by_session" string="Session" context="{'group_by': 'session_id'}"/>
                    <filter name="by_tool" string="Tool" context="{'group_by': 'tool'}"/>
                    <filter name="by_status" string="Status" context="{'group_by': 'status'}"/>
                    <filter name="by_error" string="Error Code" context="{'group_by': 'error'}"/>
                    <filter name="by_model" string="Model" context="{'group_by': 'model'}"/>
                    <filter name="by_day" string="Day" context="{'group_by': 'time:day'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="view_audit_graph" model="ir.ui.view">
        <field name="model">agent.audit</field>
        <field name="arch" type="xml">
            <graph type="bar" stacked="1" js_class="agent_audit_graph">
                <field name="time" interval="day"/>
                <field name="status"/>
            </graph>
        </field>
    </record>

    <record id="view_audit_pivot" model="ir.ui.view">
        <field name="model">agent.audit</field>
        <field name="arch" type="xml">
            <pivot display_quantity="1">
                <field name="agent" type="row"/>
                <field name="tool" type="row"/>
                <field name="status" type="col"/>
                <field name="row_count" type="measure"/>
            </pivot>
        </field>
    </record>

    <record id="action_audit" model="ir.actions.act_window">
        <field name="name">Audit</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No entries</p>
            <p>Every call by an agent, every decision and every change of a policy or key is listed here.</p>
        </field>
    </record>
    <!-- One entry for each call. The whole audit has two for a write, and others besides. -->
    <record id="action_audit_statistics" model="ir.actions.act_window">
        <field name="name">Statistics</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">graph,pivot,list,form</field>
        <field name="domain">[('event', '=', 'outcome')]</field>
        <field name="context">{'search_default_calls': 1}</field>
    </record>
    <menuitem id="menu_statistics" parent="menu_root" action="action_audit_statistics" sequence="35" groups="group_auditor"/>
    <menuitem id="menu_audit" parent="menu_root" action="action_audit" sequence="30" groups="group_auditor"/>
</odoo>
