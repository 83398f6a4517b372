<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_proposal_decision" model="ir.ui.view">
        <field name="model">agent.proposal.decision</field>
        <field name="arch" type="xml">
            <form disable_autofocus="1" js_class="agent_decision">
                <field name="review" widget="agent_review" class="w-100"/>
                <footer>
                    <button name="action_approve" type="object" string="Approve Ticked" class="btn-primary"/>
                    <button name="action_ask_reason" type="object" string="Reject Ticked…"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="view_proposal_rejection" model="ir.ui.view">
        <field name="model">agent.proposal.decision</field>
        <field name="priority">20</field>
        <field name="arch" type="xml">
            <form>
                <field name="reason" class="w-100" placeholder="Why? The agent is told this." required="1" default_focus="1"/>
                <field name="review" widget="agent_review" class="w-100"/>
                <footer>
                    <button name="action_reject" type="object" string="Reject" class="btn-primary"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>

    <!-- On a phone, Odoo shows a list's buttons only in a menu that has an entry of its own. -->
    <record id="action_review_proposals" model="ir.actions.server">
        <field name="name">Review</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="binding_model_id" ref="model_agent_proposal"/>
        <field name="binding_view_types">list,kanban</field>
        <field name="state">code</field>
        <field name="code">action = records.action_review()</field>
    </record>
    <function model="ir.actions.server" name="_agent_offer_to" eval="[[ref('action_review_proposals')], 'base.group_user']"/>
</odoo>
