"""From raw scores to scores and likelihood ratios."""
