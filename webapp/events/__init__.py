"""Extraction runs, the event map, place corrections, and the analyses that rest on them."""
