"""A bidding chart: a point count that comes as close to the book as a person can follow."""
