"""The built-in players. Each decides from the public table and its own hand."""
