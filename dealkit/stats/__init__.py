"""Estimates with intervals, tests of differences, and their written form."""
