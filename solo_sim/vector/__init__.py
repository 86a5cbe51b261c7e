"""Many games at once: the one way from arrays in Python into the compiled engine."""
