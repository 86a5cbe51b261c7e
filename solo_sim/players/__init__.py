"""The built-in players. Each decides from the public state and its own hand."""
