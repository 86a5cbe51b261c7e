"""Searches with every card known."""
