"""Finding and weighing *plans*: steps of the pool that end as a card is turned, or in a deal."""
