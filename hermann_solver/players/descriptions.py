"""The built-in players of choosers.py, as help and reports name and describe them."""

PLAYER_DESCRIPTIONS = {
    "random": "makes any legal move",
    "greedy": "looks one move ahead, by the traditional advice",
    "points": "counts a few points three steps ahead, as a person can",
    "planner": "searches the moves in sight for the plan with the best chance",
    "expert": "the planner, with many more guesses at the hidden cards",
}
PLAYER_FORMS = {
    "expert@EFFORT": "the expert with its own --effort, as in expert@8",
    "points:FILE.toml": "with your own points",
    "planner:FILE.npz": "with networks that you trained; so too expert:FILE.npz",
    "FILE.py:Class": "your own player, in Python",
}
