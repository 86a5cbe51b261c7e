"""The planner. A *plan* is a line of steps that ends as a card is turned, or in a deal.

Read it in this order: search.py, plans.py, rollouts.py, race.py, lines.py and player.py.
planner.py and trial.py put the same kernels to work for hints.
"""
