# ./dev demo imports this file each time it runs. It adds two agents from roles.
version: 1

defaults:
  max_records: 50
  quota: {calls_per_minute: 600, writes_per_day: 2000, rows_per_day: 100000}

agents:
  # Finds customers, stock and orders, drafts quotations, and proposes changes to contacts.
  sales-assistant:
    mode: read-write
    tools:
      - odoo_search_partner
      - odoo_search_product
      - odoo_search_sale_order
      - odoo_get_sale_order
      - odoo_sales_summary
      - odoo_preview_sale_order
      - odoo_create_sale_order_draft
      - odoo_add_order_line
      - erp_describe
      - erp_propose_write
      - erp_commit
      - erp_proposal_status
      - erp_withdraw_proposal
    models:
      res.partner:
        mode: read-write
        read: [name, city, phone, function]
        write: [phone, function]
        mask: {phone: last4}

  # Answers questions about sales, and changes nothing.
  analyst:
    mode: read-only
    tools: [erp_describe, erp_search_read, erp_aggregate]
    models:
      sale.order:
        read: [name, partner_id, user_id, state, date_order, amount_untaxed, amount_total, currency_id]
      res.partner:
        read: [name, city, country_id, is_company, email]
        mask: {email: email}
