"""The process that a subject runs in, and the watchdog that ends it."""
