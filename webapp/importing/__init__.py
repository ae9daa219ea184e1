"""The Data page: files into a project and out of it."""
