"""How large an error is allowed: the levels, the tolerance rules, and answers that carry them."""
