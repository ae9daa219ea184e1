"""The event-location linker: what it learns from, how it is scored, and its pages."""
