"""Which labels to trust: scores against gold, agreement between annotators, warnings, and making gold."""
