<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_proposal_form" model="ir.ui.view">
        <field name="model">agent.proposal</field>
        <field name="arch" type="xml">
            <!-- With the focus on Approve, a space meant to scroll the page would approve. -->
            <form create="0" edit="0" delete="0" duplicate="0" disable_autofocus="1" js_class="agent_decision">
                <header>
                    <field name="state" widget="statusbar" statusbar_visible="pending"/>
                </header>
                <div class="alert alert-info mb-2" role="status" invisible="not obstacle"><field name="obstacle"/></div>
                <div class="alert alert-warning mb-2" role="status" invisible="not problem"><field name="problem"/></div>
                <sheet>
                    <!-- Not in the header, which Odoo 18 folds into a menu on a phone. -->
                    <div class="d-flex flex-wrap justify-content-between gap-2 mb-2 o_agent_decide">
                        <h2 class="mb-0"><field name="title"/></h2>
                        <div class="d-flex align-items-start gap-2 o_agent_buttons">
                            <button name="approve" type="object" string="Approve" class="btn-primary" context="{'digest': digest, 'open_next': True}"
                                    invisible="state != 'pending' or obstacle or is_lost" data-hotkey="q"/>
                            <button name="action_dismiss" type="object" string="Dismiss" class="btn-primary" context="{'open_next': True}"
                                    invisible="state != 'pending' or not (may_decide and is_lost)" help="Close it. The agent is told that it could not be applied."/>
                            <button name="action_reject" type="object" string="Reject" class="btn-secondary" context="{'open_next': True}"
                                    invisible="state not in ('pending', 'approved') or not may_decide" data-hotkey="x"/>
                            <button name="action_undo" type="object" string="Undo" class="btn-secondary"
                                    invisible="not (can_be_undone and may_decide)"/>
                        </div>
                    </div>
                    <div class="d-flex flex-wrap column-gap-4 mb-3 o_agent_facts">
                        <div><span class="text-muted me-1">Agent</span><field name="agent_id" class="w-auto" options="{'no_open': True}"/></div>
                        <div invisible="not operator_id"><span class="text-muted me-1">On behalf of</span><field name="operator_id" class="w-auto" options="{'no_open': True}"/></div>
                        <div groups="base.group_multi_company"><span class="text-muted me-1">Company</span><field name="company_id" class="w-auto" options="{'no_open': True}"/></div>
                        <div invisible="not time_left"><span class="text-muted me-1">Time left</span><field name="time_left" class="w-auto"/></div>
                    </div>
                    <field name="review" widget="agent_review" class="w-100"/>
                    <group>
                        <group>
                            <field name="create_date" string="Proposed"/>
                            <field name="expires_at" invisible="not time_left"/>
                            <field name="undone_id" invisible="not undone_id"/>
                            <field name="replaced_by_id" invisible="not replaced_by_id"/>
                            <field name="digest" class="text-break" groups="base.group_no_one"/>
                            <field name="digest" invisible="1"/>
                        </group>
                        <group invisible="not approver_id">
                            <field name="approver_id" options="{'no_open': True}"/>
                            <field name="decided_at"/>
                            <field name="decision_reason" invisible="not decision_reason"/>
                        </group>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="view_proposal_list" model="ir.ui.view">
        <field name="model">agent.proposal</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0" duplicate="0" import="0" export_xlsx="0" limit="40" class="o_agent_rows">
                <header>
                    <button name="action_approve_many" type="object" string="Approve" class="btn-primary"/>
                    <button name="action_reject" type="object" string="Reject"/>
                </header>
                <field name="id" string="No." width="40px"/>
                <field name="subject"/>
                <field name="title" optional="hide"/>
                <field name="gist"/>
                <field name="attention" widget="badge" width="100px" decoration-danger="attention == 'stale'" decoration-warning="attention != 'stale'"/>
                <field name="operator_id" optional="show" width="130px"/>
                <field name="agent_id" optional="show" width="120px"/>
                <field name="company_id" groups="base.group_multi_company" optional="hide"/>
                <field name="create_date" string="Proposed" optional="hide"/>
                <field name="time_left" width="80px"/>
                <field name="approver_id" optional="hide"/>
                <field name="state" widget="badge" width="90px" column_invisible="context.get('is_inbox')" decoration-info="state in ('pending', 'approved')"
                       decoration-success="state == 'committed'" decoration-warning="state in ('stale', 'failed')"/>
            </list>
        </field>
    </record>

    <record id="view_proposal_kanban" model="ir.ui.view">
        <field name="model">agent.proposal</field>
        <field name="arch" type="xml">
            <kanban create="0" records_draggable="0" limit="40" class="o_agent_inbox">
                <header>
                    <button name="action_review" type="object" string="Review All" class="btn-primary" display="always"/>
                </header>
                <templates>
                    <t t-name="card">
                        <field name="subject" class="fw-bold"/>
                        <field name="gist"/>
                        <footer class="gap-2 flex-wrap">
                            <field name="operator_id" invisible="not operator_id"/>
                            <field name="agent_id" class="text-muted"/>
                            <field name="time_left" class="ms-auto text-muted"/>
                            <field name="attention" widget="badge" invisible="not attention" decoration-danger="attention == 'stale'" decoration-warning="attention != 'stale'"/>
                            <field name="state" widget="badge" invisible="state == 'pending'"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="view_proposal_search" model="ir.ui.view">
        <field name="model">agent.proposal</field>
        <field name="arch" type="xml">
            <search>
                <field name="subject" string="Record"/>
                <field name="name"/>
                <field name="operator_id"/>
                <field name="approver_id"/>
                <filter name="mine" string="Waiting for me" domain="[('waits_for_me', '=', True)]"/>
                <separator/>
                <filter name="waiting" string="Waiting" domain="[('state', '=', 'pending')]"/>
                <filter name="applied" string="Applied" domain="[('state', '=', 'committed')]"/>
                <filter name="not_applied" string="Not applied" domain="[('state', 'not in', ('pending', 'approved', 'committed', 'undone'))]"/>
                <filter name="undone" string="Undone" domain="[('state', '=', 'undone')]"/>
                <separator/>
                <filter name="proposed" string="Proposed" date="create_date"/>
                <group>
                    <filter name="by_agent" string="Agent" context="{'group_by': 'agent_id'}"/>
                    <filter name="by_state" string="Status" context="{'group_by': 'state'}"/>
                    <filter name="by_approver" string="Decided By" context="{'group_by': 'approver_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="action_inbox" model="ir.actions.act_window">
        <field name="name">Waiting for Me</field>
        <field name="path">agent-inbox</field>
        <field name="res_model">agent.proposal</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="domain">[('waits_for_me', '=', True)]</field>
        <field name="context">{'is_inbox': True}</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Nothing is waiting for you</p>
            <p>When an agent proposes a change that you may approve, it appears here and in your activities.</p>
        </field>
    </record>
    <record id="action_proposals" model="ir.actions.act_window">
        <field name="name">Proposals</field>
        <field name="path">agent-proposals</field>
        <field name="res_model">agent.proposal</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No proposals yet</p>
            <p>An agent with a write grant proposes changes. Nothing is applied until a person approves.</p>
        </field>
    </record>
    <menuitem id="menu_inbox" parent="menu_root" action="action_inbox" sequence="10" groups="base.group_user"/>
    <menuitem id="menu_proposals" parent="menu_root" action="action_proposals" sequence="20" groups="base.group_user"/>
</odoo>
