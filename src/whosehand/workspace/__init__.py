"""The only layer that joins the store to the studies. facade.py lists its calls."""
