"""The oracles, which decide whether an answer is correct. See `properties` for the notation."""
