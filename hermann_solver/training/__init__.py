"""Makes the shipped networks and numbers: `python -m hermann_solver.training`."""
