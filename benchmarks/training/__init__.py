"""Training the network that guides the solver."""
