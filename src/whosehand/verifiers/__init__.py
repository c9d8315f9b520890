"""Verifiers and calibration: counts in, scores out, no I/O."""
