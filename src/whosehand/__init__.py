"""Authorship verification: did the author of these known texts write this questioned one?"""

import lazy_loader

__version__ = "0.3.0"

# __init__.pyi lists the public names. Each is imported on first use, so that --help starts fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
