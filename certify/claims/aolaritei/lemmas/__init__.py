"""The paper's supporting lemmas and Propositions 3 to 5."""
