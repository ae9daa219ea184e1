"""Running a site for years: its health, backups, and erasing data."""
