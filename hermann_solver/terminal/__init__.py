"""Hints on the screen, and the game in the terminal."""
