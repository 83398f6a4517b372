"""A record's messages, attachments, notes and activities. The ``mail.*`` models stay closed."""
