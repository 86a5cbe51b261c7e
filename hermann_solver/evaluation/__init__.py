"""How good a position looks: the hand-made cost, the features and the network."""
