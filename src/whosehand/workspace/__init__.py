"""The only layer that joins the store to the layers that compute. facade.py lists its calls."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
