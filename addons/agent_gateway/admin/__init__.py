"""What administrators and approvers work with: roles, Check Access, figures for the screens."""
