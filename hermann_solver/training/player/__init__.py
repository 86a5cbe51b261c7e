"""Training the players' network on the planner's own games."""
