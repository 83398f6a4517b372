<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="agent_gateway.ShowReply">
        <Dialog title="props.tool">
            <div t-if="props.refused" class="alert alert-warning" role="status">The agent would be refused.</div>
            <div t-elif="props.rehearsed" class="alert alert-info" role="status">This was a rehearsal. No proposal was filed, and nothing changed.</div>
            <pre name="reply" class="o_agent_text" t-esc="props.text"/>
            <t t-set-slot="footer">
                <button name="back" type="button" class="btn btn-primary" t-on-click="() => props.close()">Back</button>
            </t>
        </Dialog>
    </t>
</templates>
