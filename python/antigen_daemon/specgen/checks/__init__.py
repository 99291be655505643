"""What to demand of each answer."""
