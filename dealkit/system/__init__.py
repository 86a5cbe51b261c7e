"""The machine that a run is on: threads, signals, memory and standard error."""
