"""Reading what users write, and writing files safely."""
