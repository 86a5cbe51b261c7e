"""Each batch as a command and a Python function both describe it: its options, and its builder."""
