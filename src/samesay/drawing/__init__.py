"""Drawing explanations in a terminal, a notebook and a page.

Names are imported on first use, so that a command that only needs `printable` does not load rich.
"""

import lazy_loader

# The names are listed in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
