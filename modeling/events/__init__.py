"""From documents to located events. `pipeline` is the way, and `records` what it carries."""
