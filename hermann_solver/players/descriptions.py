"""The built-in players of choosers.py, as help and reports name and describe them."""

PLAYER_DESCRIPTIONS = {
    "random": "makes any legal move",
    "greedy": "looks one move ahead, by the traditional advice",
    "points": "counts a few points three steps ahead, as a person can",
    "planner": "searches the moves in sight for the plan with the best chance",
    "expert": "the planner, with many more guesses at the hidden cards",
}
