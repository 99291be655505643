"""Business rules over responses: their model, their evaluation, and the changes that break them."""
