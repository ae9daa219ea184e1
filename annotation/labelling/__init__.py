"""The labelling page, the settings page, and their API."""
