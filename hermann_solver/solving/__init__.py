"""The solvers, which see every card."""
