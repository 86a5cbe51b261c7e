"""The engine on bit masks. It shares no rule code with the plain one, which tests it."""
