"""The checker behind `certify check`.

Data flow one way: generate, execute, compare, shrink, diagnose, report. docs/architecture.md
follows one check through the modules, and tests/test_layers.py enforces their order.
"""
