"""People's labels: projects, sentences, the queue, answers, gold, agreement and review."""
