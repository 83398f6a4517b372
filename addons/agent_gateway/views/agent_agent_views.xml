<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_agent_form" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="arch" type="xml">
            <form class="o_agent_wrapped">
                <header>
                    <button name="%(action_key_issue)d" type="action" groups="agent_gateway.group_admin" string="Issue a Key" class="btn-primary" context="{'default_agent_id': id}"/>
                    <button name="%(action_trial)d" type="action" groups="agent_gateway.group_admin" string="Try a Tool" context="{'default_agent_id': id}"/>
                    <button name="action_check_access" type="object" groups="agent_gateway.group_admin" string="Check Access"/>
                    <button name="action_pause" type="object" groups="agent_gateway.group_admin" string="Pause" invisible="paused"/>
                    <button name="action_resume" type="object" groups="agent_gateway.group_admin" string="Resume" invisible="not paused"/>
                    <button name="action_export_policy" type="object" groups="agent_gateway.group_admin" string="Export Policy"/>
                </header>
                <div class="alert alert-warning mb-2" role="status" invisible="not state_reason">
                    <field name="state_reason" class="d-inline"/>
                </div>
                <div class="alert alert-warning mb-2" role="status" invisible="not key_warning">
                    <field name="key_warning" class="d-inline"/>
                    <span class="ms-1">Rotate it under Keys and give the new key to the client, or revoke it.</span>
                </div>
                <div class="alert alert-warning mb-2" role="status" invisible="not lacks_approver or lost_approver">
                    Nobody can approve this agent's proposals. Give someone the Approver group on their user form.
                </div>
                <div class="alert alert-warning mb-2" role="status" invisible="not lost_approver">
                    <span class="me-1">Nobody may approve, since this agent's last named approver was deleted. Name another under Approval. The deleted user:</span>
                    <field name="lost_approver" class="d-inline"/>
                    <button name="action_open_approval" type="object" string="Let Every Approver Decide" class="btn-link" groups="base.group_system"/>
                </div>
                <div class="alert alert-warning mb-2" role="status" invisible="not withdrawn_grants">
                    <div class="fw-bold">These grants have no effect. Remove them from the model rules.</div>
                    <field name="withdrawn_grants"/>
                </div>
                <div class="alert alert-warning mb-2" role="status" invisible="not idle_parts">
                    <div class="fw-bold">Part of this policy does nothing. Is that what you meant?</div>
                    <field name="idle_parts"/>
                </div>
                <sheet>
                    <div class="oe_button_box" name="button_box">
                        <button name="action_waiting_proposals" type="object" class="oe_stat_button" icon="fa-check-square-o" invisible="not waiting_count">
                            <field name="waiting_count" widget="statinfo"/>
                        </button>
                        <button name="%(action_refusals)d" type="action" class="oe_stat_button" icon="fa-ban" string="Recent Refusals"/>
                    </div>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <widget name="web_ribbon" title="Paused" bg_color="text-bg-warning" invisible="not paused or not active"/>
                    <div class="oe_title">
                        <h1><field name="name" placeholder="sales-assistant"/></h1>
                    </div>
                    <group>
                        <group name="scope">
                            <field name="role_ids" widget="many2many_tags" placeholder="None" domain="[('active', '=', True)]" options="{'no_create': True}"/>
                            <field name="mode" widget="radio" options="{'horizontal': True}"/>
                            <field name="company_ids" context="{'allowed_company_ids': own_company_ids}" widget="many2many_tags" required="1" options="{'no_create': True}"/>
                            <field name="max_records"/>
                        </group>
                        <group name="locale">
                            <field name="lang"/>
                            <field name="tz"/>
                        </group>
                    </group>
                    <notebook>
                        <page name="page" string="What It Can Do" invisible="not id">
                            <div class="d-flex justify-content-between align-items-baseline gap-2">
                                <span class="text-muted">As the policy was last saved.</span>
                                <button name="action_print_page" type="object" string="Print" icon="fa-print" class="btn-secondary"/>
                            </div>
                            <field name="page" class="w-100"/>
                        </page>
                        <page name="tools" string="Tools">
                            <group>
                                <field name="tool_choice" widget="radio"/>
                                <field name="usable_tools" class="text-muted" invisible="not id"/>
                            </group>
                            <field name="tool_rule_ids">
                                <list editable="bottom">
                                    <field name="tool" width="230px"/>
                                    <field name="description"/>
                                    <field name="granted" width="95px"/>
                                    <field name="calls_per_minute" width="160px"/>
                                </list>
                            </field>
                        </page>
                        <page name="models" string="Models">
                            <field name="model_rule_ids">
                                <list>
                                    <field name="model_id" width="170px"/>
                                    <field name="model" width="160px" optional="hide"/>
                                    <field name="summary"/>
                                </list>
                                <form string="Model Rule">
                                    <group>
                                        <field name="model_id" options="{'no_create': True, 'no_open': True}" domain="[('transient', '=', False)]" readonly="field_rule_ids" force_save="1"/>
                                        <field name="model"/>
                                        <field name="mode" widget="radio" options="{'horizontal': True}"/>
                                        <field name="domain" widget="domain" options="{'model': 'model'}" invisible="not model"/>
                                        <div class="alert alert-danger" role="alert" colspan="2" invisible="not domain_problem"><field name="domain_problem"/></div>
                                        <field name="searchable"/>
                                        <field name="own"/>
                                        <field name="archived"/>
                                        <field name="chatter_read"/>
                                        <field name="chatter_attachments"/>
                                        <field name="chatter_note"/>
                                        <field name="chatter_activity"/>
                                        <field name="chatter_attach"/>
                                        <field name="chatter_message"/>
                                        <field name="offered_actions" invisible="1"/>
                                        <field name="actions" widget="agent_ticks" options="{'choices': 'offered_actions'}" invisible="not offered_actions and not actions"/>
                                    </group>
                                    <field name="field_rule_ids" invisible="not model">
                                        <list editable="bottom">
                                            <field name="field_id" domain="[('model_id', '=', parent.model_id)]" options="{'no_create': True, 'no_open': True}"/>
                                            <field name="name"/>
                                            <field name="can_read"/>
                                            <field name="mask"/>
                                            <field name="can_lookup"/>
                                            <field name="can_write"/>
                                            <field name="can_create"/>
                                            <field name="can_after_confirmation" optional="hide"/>
                                        </list>
                                    </field>
                                </form>
                            </field>
                            <group string="Denials" groups="base.group_system">
                                <field name="denied_model_ids" widget="many2many_tags" domain="[('transient', '=', False)]" options="{'no_create': True}"/>
                                <field name="denied_model_patterns" placeholder="account.* hr.*"/>
                                <field name="denied_field_ids" widget="many2many_tags" domain="[('model_id.transient', '=', False)]" options="{'no_create': True}"/>
                                <field name="denied_field_patterns" placeholder="credit*"/>
                            </group>
                            <group string="Denials" groups="!base.group_system">
                                <field name="denied_models"/>
                                <field name="denied_fields"/>
                            </group>
                        </page>
                        <page name="approval" string="Approval">
                            <group>
                                <group>
                                    <field name="approval_required"/>
                                    <field name="approval_by" widget="radio"/>
                                    <field name="approver_ids" context="{'allowed_company_ids': own_company_ids}" invisible="approval_by == 'operator'" widget="many2many_tags" placeholder="Everyone in the Approver group" options="{'no_create': True}"/>
                                    <field name="approval_operator_may_approve"/>
                                    <field name="approval_ask_password"/>
                                    <field name="trusted_automations" placeholder="One name a line"/>
                                    <field name="trusted_hosts" placeholder="tax.example.com"/>
                                </group>
                                <group>
                                    <field name="approval_apply" widget="radio"/>
                                    <!-- Odoo 18 gives a new record the defaults of its form's fields alone. -->
                                    <field name="approval_ttl_seconds" invisible="1"/>
                                    <label for="approval_ttl_days"/>
                                    <div><field name="approval_ttl_days" class="oe_inline"/> days</div>
                                </group>
                            </group>
                        </page>
                        <page name="limits" string="Limits">
                            <group name="limits">
                                <group name="quotas" string="Quotas">
                                    <field name="calls_per_minute"/>
                                    <field name="operator_calls_per_minute"/>
                                    <field name="rows_per_day"/>
                                    <field name="writes_per_day"/>
                                    <field name="lookups_per_day"/>
                                    <field name="calls_at_once"/>
                                    <field name="stored_mb_per_day"/>
                                </group>
                            </group>
                        </page>
                        <page name="keys" string="Keys">
                            <field name="key_ids" readonly="1">
                                <list no_open="1" decoration-muted="state != 'active'" class="o_agent_wrapped">
                                    <field name="prefix" width="140px"/>
                                    <field name="company_id"/>
                                    <field name="operator_id"/>
                                    <field name="client" optional="hide"/>
                                    <field name="create_date" string="Issued" optional="hide"/>
                                    <field name="last_used"/>
                                    <field name="expires_at" widget="date" width="150px"/>
                                    <field name="state" widget="badge" decoration-success="state == 'active'" decoration-danger="state == 'unusable'"/>
                                    <field name="successor_id" optional="hide"/>
                                    <field name="problem" optional="hide"/>
                                    <button name="action_rotate" type="object" groups="agent_gateway.group_admin" string="Rotate" invisible="client or successor_id or state not in ('active', 'expired')" confirm-label="Rotate"
                                            confirm="You get a new key for the same company and operator. This one stops working within 7 days."/>
                                    <button name="action_revoke" type="object" groups="agent_gateway.group_admin" string="Revoke" invisible="not is_live" confirm-label="Revoke"
                                            confirm="Calls with this key are refused from now on, and its waiting proposals are cancelled."/>
                                    <button name="action_revoke_and_keep_proposals" type="object" groups="agent_gateway.group_admin" string="Revoke, Keep Proposals" invisible="not is_live" confirm-label="Revoke"
                                            confirm="Calls with this key are refused from now on. Its waiting proposals can still be approved, so choose this only if the key was not misused."/>
                                </list>
                            </field>
                        </page>
                        <page name="user" string="Odoo User">
                            <group>
                                <field name="user_id"/>
                                <field name="group_id"/>
                                <field name="extra_group_ids" widget="many2many_tags" options="{'no_create': True}"/>
                            </group>
                            <button name="action_restore_rights" type="object" string="Restore Rights" class="btn-secondary" groups="base.group_system"/>
                        </page>
                    </notebook>
                </sheet>
            </form>
        </field>
    </record>

    <record id="view_agent_list" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="arch" type="xml">
            <list decoration-muted="paused" import="0" class="o_agent_wrapped">
                <header>
                    <button name="%(action_connect)d" type="action" string="Connect an Agent" class="btn-primary" display="always" groups="base.group_system"/>
                    <button name="action_export_policy" type="object" groups="agent_gateway.group_admin" string="Export Policy"/>
                </header>
                <field name="name" width="150px"/>
                <field name="state" widget="badge" decoration-success="state == 'ready'" decoration-warning="state in ('paused', 'partial', 'reading', 'spent')" decoration-danger="state in ('stopped', 'faulty')"/>
                <field name="mode" optional="hide"/>
                <field name="company_ids" widget="many2many_tags" groups="base.group_multi_company" optional="hide"/>
                <field name="last_call"/>
                <field name="calls_today"/>
                <field name="refusals_today" decoration-danger="refusals_today"/>
                <field name="rows_left" decoration-danger="not rows_left"/>
                <field name="writes_left" decoration-danger="not writes_left" invisible="mode == 'read-only'"/>
                <field name="waiting_count" decoration-bf="waiting_count"/>
                <field name="key_expires_soon" widget="remaining_days" decoration-warning="1"/>
                <field name="paused" widget="boolean_toggle" groups="agent_gateway.group_admin"/>
            </list>
        </field>
    </record>

    <record id="view_agent_kanban" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="arch" type="xml">
            <kanban import="0">
                <header>
                    <button name="%(action_connect)d" type="action" string="Connect an Agent" class="btn-primary" display="always" groups="base.group_system"/>
                </header>
                <field name="mode"/>
                <field name="paused"/>
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between align-items-start mb-2">
                            <field name="name" class="fw-bold fs-5 text-break"/>
                            <field name="state" widget="badge" decoration-success="state == 'ready'" decoration-warning="state in ('paused', 'partial', 'reading', 'spent')" decoration-danger="state in ('stopped', 'faulty')"/>
                        </div>
                        <field name="state_reason" class="text-warning mb-2" invisible="not state_reason"/>
                        <div class="d-flex justify-content-between" invisible="not last_call"><span class="text-muted">Last Call</span><field name="last_call"/></div>
                        <div class="d-flex justify-content-between"><span class="text-muted">Calls Today</span><field name="calls_today"/></div>
                        <div class="d-flex justify-content-between"><span class="text-muted">Refused Today</span><field name="refusals_today"/></div>
                        <div class="d-flex justify-content-between"><span class="text-muted">Rows Left</span><field name="rows_left"/></div>
                        <div class="d-flex justify-content-between" invisible="mode == 'read-only'"><span class="text-muted">Writes Left</span><field name="writes_left"/></div>
                        <div class="d-flex justify-content-between" invisible="mode == 'read-only'"><span class="text-muted">Waiting</span><field name="waiting_count"/></div>
                        <field name="key_warning" class="text-warning mt-1" invisible="not key_warning"/>
                        <footer class="pt-2">
                            <button name="action_pause" type="object" groups="agent_gateway.group_admin" string="Pause" class="btn btn-secondary btn-sm" invisible="paused"/>
                            <button name="action_resume" type="object" groups="agent_gateway.group_admin" string="Resume" class="btn btn-secondary btn-sm" invisible="not paused"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="view_agent_search" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <filter name="paused" string="Paused" domain="[('paused', '=', True)]"/>
                <filter name="writing" string="Can write" domain="[('mode', '=', 'read-write')]"/>
                <separator/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
            </search>
        </field>
    </record>

    <record id="action_agents" model="ir.actions.act_window">
        <field name="name">Agents</field>
        <field name="path">agents</field>
        <field name="res_model">agent.agent</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Connect your first agent</p>
            <p>Pick what it may do, get its key, and paste the configuration into Claude, Cursor or VS Code. Odoo checks and records every call.</p>
            <p><a type="action" name="agent_gateway.action_connect" class="btn btn-primary text-white">Connect an Agent</a></p>
            <p class="text-muted">This takes a settings administrator.</p>
        </field>
    </record>
    <menuitem id="menu_agents" parent="menu_root" action="action_agents" sequence="5" groups="group_auditor"/>
    <menuitem id="menu_connect" parent="menu_configuration" action="action_connect" sequence="15" groups="base.group_system"/>
    <menuitem id="menu_policy_import" parent="menu_configuration" action="action_policy_import" sequence="20" groups="base.group_system"/>
</odoo>
