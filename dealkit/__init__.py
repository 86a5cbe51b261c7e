"""What both games need. It knows the rules of neither."""

__version__ = "0.5.0"
