"""The exact result of a deal with all cards open."""
