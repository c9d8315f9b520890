"""The steps of a run: plan, score in batches, calibrate, name."""
