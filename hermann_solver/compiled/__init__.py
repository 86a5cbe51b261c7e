"""The compiled engine. It shares no rule code with the plain one, which tests it."""
