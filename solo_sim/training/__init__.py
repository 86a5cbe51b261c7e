"""Makes the shipped network, books and thresholds, and adapts a book to a tariff."""
