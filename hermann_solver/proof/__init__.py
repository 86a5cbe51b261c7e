"""The searches that can prove a loss, and what they may skip."""
