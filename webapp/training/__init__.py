"""Snapshots and model versions for every purpose, and the event-location linker's pages."""
