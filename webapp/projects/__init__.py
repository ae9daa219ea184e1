"""The list of projects, and each one's overview."""
