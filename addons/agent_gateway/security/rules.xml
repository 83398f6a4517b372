<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- All of a person's companies, not only the selected ones, so that a link always opens. -->
    <record id="rule_proposal_company" model="ir.rule">
        <field name="name">People see the proposals of their own companies</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="domain_force">[('company_id', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_proposal_approver" model="ir.rule">
        <field name="name">Approvers see the proposals of agents that name them or nobody</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="groups" eval="[Command.link(ref('group_approver'))]"/>
        <field name="domain_force">['|', '&amp;', ('agent_id.approver_ids', '=', False), ('agent_id.lost_approver', '=', False), ('agent_id.approver_ids', 'in', [user.id])]</field>
    </record>
    <record id="rule_proposal_operator" model="ir.rule">
        <field name="name">Operators see the proposals that were made on their behalf</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="groups" eval="[Command.link(ref('base.group_user'))]"/>
        <field name="domain_force">[('operator_id', '=', user.id)]</field>
    </record>
    <record id="rule_proposal_auditor" model="ir.rule">
        <field name="name">Auditors see every agent's proposals</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="groups" eval="[Command.link(ref('group_auditor'))]"/>
        <field name="domain_force">[(1, '=', 1)]</field>
    </record>
    <record id="rule_activity_own" model="ir.rule">
        <field name="name">An activity on a proposal names records that only its own user may see</field>
        <field name="model_id" ref="mail.model_mail_activity"/>
        <field name="domain_force">['|', ('res_model', '!=', 'agent.proposal'), ('user_id', '=', user.id)]</field>
    </record>
    <record id="rule_audit_company" model="ir.rule">
        <field name="name">Auditors see the entries of their own companies, and of their agents</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="groups" eval="[Command.link(ref('group_auditor'))]"/>
        <field name="domain_force">['|', ('company_ref', 'in', user.company_ids.ids), '&amp;', ('company_ref', '=', False), ('is_of_own_agent', '=', True)]</field>
    </record>
    <record id="rule_audit_system" model="ir.rule">
        <field name="name">Settings administrators see every entry, also of deleted companies</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="groups" eval="[Command.link(ref('base.group_system'))]"/>
        <field name="domain_force">[(1, '=', 1)]</field>
    </record>
    <record id="rule_agent_company" model="ir.rule">
        <field name="name">Gateway administrators see the agents of their own companies</field>
        <field name="model_id" ref="model_agent_agent"/>
        <field name="domain_force">[] if user._is_system() else [('company_ids', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_model_rule_company" model="ir.rule">
        <field name="name">Gateway administrators see the model rules of their own companies</field>
        <field name="model_id" ref="model_agent_model_rule"/>
        <field name="domain_force">[] if user._is_system() else [('agent_id.company_ids', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_field_rule_company" model="ir.rule">
        <field name="name">Gateway administrators see the field rules of their own companies</field>
        <field name="model_id" ref="model_agent_field_rule"/>
        <field name="domain_force">[] if user._is_system() else [('rule_id.agent_id.company_ids', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_tool_rule_company" model="ir.rule">
        <field name="name">Gateway administrators see the tool rules of their own companies</field>
        <field name="model_id" ref="model_agent_tool_rule"/>
        <field name="domain_force">[] if user._is_system() else [('agent_id.company_ids', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_key_company" model="ir.rule">
        <field name="name">Gateway administrators see the keys of their own companies</field>
        <field name="model_id" ref="model_agent_key"/>
        <field name="domain_force">[] if user._is_system() else [('company_id', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_access_check_own" model="ir.rule">
        <field name="name">An access check belongs to the person who asked for it</field>
        <field name="model_id" ref="model_agent_access_check"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_access_finding_own" model="ir.rule">
        <field name="name">An access check's finding belongs to the person who asked for it</field>
        <field name="model_id" ref="model_agent_access_finding"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_refusal_own" model="ir.rule">
        <field name="name">A list of refusals belongs to the person who asked for it</field>
        <field name="model_id" ref="model_agent_refusal"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_trial_line_own" model="ir.rule">
        <field name="name">A trial's lines belong to the person who typed them</field>
        <field name="model_id" ref="model_agent_trial_line"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_policy_export_own" model="ir.rule">
        <field name="name">An exported policy belongs to the person who asked for it</field>
        <field name="model_id" ref="model_agent_policy_export"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_key_issue_own" model="ir.rule">
        <field name="name">A key's dialog belongs to the person who asked for it</field>
        <field name="model_id" ref="model_agent_key_issue"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_partner_agent" model="ir.rule">
        <field name="name">Agents read the contacts of their key's company, and shared ones</field>
        <field name="model_id" ref="base.model_res_partner"/>
        <field name="groups" eval="[Command.link(ref('group_agent_read'))]"/>
        <field name="domain_force">['|', ('company_id', 'in', user.company_ids.browse(company_ids).parent_ids.ids + [False]), ('partner_share', '=', False)]</field>
    </record>
    <record id="rule_trial_own" model="ir.rule">
        <field name="name">The arguments of a trial belong to the person who typed them</field>
        <field name="model_id" ref="model_agent_trial"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_decision_own" model="ir.rule">
        <field name="name">A decision dialog belongs to the person who opened it</field>
        <field name="model_id" ref="model_agent_proposal_decision"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
</odoo>
