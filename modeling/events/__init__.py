"""From documents to located events. Only `matching`, `status`, `dates` and `extraction` need spaCy."""
