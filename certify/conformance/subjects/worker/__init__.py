"""The worker process, which loads and calls a Python subject.

With --python it runs under the subject's own interpreter, so these modules import only NumPy and
each other, and must work on Python 3.8 and NumPy 1.17.
"""
