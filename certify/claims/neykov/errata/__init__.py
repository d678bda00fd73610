"""Printed lines that a computation refutes, each with its repair. No theorem is invalidated.

They were read in a machine transcription, so an error may be the transcription's.
"""
