import { registry } from "@web/core/registry";
import { GraphRenderer } from "@web/views/graph/graph_renderer";
import { graphView } from "@web/views/graph/graph_view";

const COLOURS = {
    ok: "#28a745",
    replayed: "#17a2b8",
    refused: "#ffac00",
    interrupted: "#6c757d",
    error: "#dc3545",
    unknown: "#842029",
};

/** Odoo colours series by their order, which can draw "ok" in red. */
class AuditGraphRenderer extends GraphRenderer {
    getChartConfig() {
        const config = super.getChartConfig();
        for (const series of config.data.datasets) {
            if (Object.hasOwn(COLOURS, series.label)) {
                series.backgroundColor = series.borderColor = COLOURS[series.label];
            }
        }
        return config;
    }
}

registry.category("views").add("agent_audit_graph", { ...graphView, Renderer: AuditGraphRenderer });
