"""The checks that make their own sequence of calls, apart from the runner."""
