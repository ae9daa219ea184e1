"""Finding sentences, reading their history, and settling the doubtful ones."""
