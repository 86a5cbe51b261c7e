"""What the commands of both games share."""
