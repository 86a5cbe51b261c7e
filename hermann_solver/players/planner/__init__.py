"""The planner. A *plan* is a line of steps that ends as a card is turned, or in a deal.

Read it in this order: search.py, plans.py, rollouts.py, race.py and planner.py.
"""
