"""The HTML pages: the report, the bidding chart and the score sheet."""
