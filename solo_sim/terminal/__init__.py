"""An evening in the terminal."""
