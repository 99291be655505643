"""A paper-trading API: users, accounts, stocks, orders, positions and trades."""
