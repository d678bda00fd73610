"""`Operator`, the call path that applies one to arrays and tensors, and the l_p operators.

A call is validated and laid out (`call`), flattened and solved (`operation`), and restored to the
caller's layout (`call`). `solution` keeps the solver's result for differentiation.
"""
