"""The theorems, their corollaries and examples, and the experiment of Figure 2."""
