"""Training the solver's guide: its network, and the numbers in guide.toml."""
