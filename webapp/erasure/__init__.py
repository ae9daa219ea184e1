"""Erasing a project, a document, a sentence or a geolocated user, files included."""
