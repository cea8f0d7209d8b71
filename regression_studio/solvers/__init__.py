"""The methods that minimise a cost, and the loop that stops them."""
