"""Lower bounds proved at once for every p, d and σ. The arguments are in docs/proofs."""
