"""The pool: one state for all the positions that reversible moves connect."""
