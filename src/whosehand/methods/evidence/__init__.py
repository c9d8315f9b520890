"""The arrays of casework: similarity learnt from a labelled reference, and likelihood ratios."""
