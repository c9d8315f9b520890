"""One pipeline for every case: request, cleaning, weighing, decision and results."""
