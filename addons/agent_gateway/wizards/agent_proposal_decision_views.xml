<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_proposal_decision" model="ir.ui.view">
        <field name="model">agent.proposal.decision</field>
        <field name="arch" type="xml">
            <form>
                <field name="reason" class="w-100" placeholder="Why? The agent is told this." invisible="decision != 'reject'" required="decision == 'reject'"/>
                <field name="review" class="w-100"/>
                <footer>
                    <button name="action_approve" type="object" string="Approve All" class="btn-primary" invisible="decision != 'approve'"/>
                    <button name="action_reject" type="object" string="Reject" class="btn-primary" invisible="decision != 'reject'"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>
</odoo>
