"""What the network sees of a position: a list of features, each a row of its first layer.

A card is mostly described by its *distance*: how many cards later the pile needs it. A run's
*depth* is the number of runs on top of it, not counting Aces, which leave by themselves.

Most features belong to one column, and hold for as long as that column, the stage and the pile's
next card do. The rest tie the columns together, and come from each column's *outline*.
"""
