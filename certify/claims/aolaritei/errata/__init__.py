"""Printed lines that a computation refutes, each with its repair. No theorem is invalidated."""
