"""The MLE's risk at a mean with k equal entries, at any d and without sampling.

For 1 ≤ p < inf the MLE shrinks every coordinate by one curve Ψ_λ, where ψ = Ψ_λ(t) solves
ψ + λψ^(p-1) = t. At a fixed λ all expectations are one-dimensional integrals, and two arguments
carry them over to the MLE's own, random λ: `multiplier_bracket` and `drift`.
"""
