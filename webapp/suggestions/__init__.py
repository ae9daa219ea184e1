"""Candidate verbs, candidate places and the live model’s suggestions, prepared just ahead of the annotators."""
