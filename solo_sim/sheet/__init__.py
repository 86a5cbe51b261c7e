"""The score sheet of an evening."""
