"""Hermann, a patience for two packs."""
