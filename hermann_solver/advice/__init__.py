"""Advice for a person: hints, and where a game was lost."""
