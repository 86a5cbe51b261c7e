"""How the players judge a state of the pool: a network that has learned the chance of winning.

A card is described by its rank, or by its *distance*: how many cards later the pile needs it. A
run's *depth* is the number of runs on top of it. Its *taker* is the card that its head can go on.
A card that a plan turns or deals is still unseen when the plan is judged, and is called *turning*.
"""
