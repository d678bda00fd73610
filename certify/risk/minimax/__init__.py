"""Brackets on the minimax risk of an l_p ball, and its rate."""
