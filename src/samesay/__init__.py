"""How alike two sentences are, and why.

Names are imported on first use, so that `import samesay` loads no runtime.
"""

import lazy_loader

__version__ = "0.3.0"

# The names are listed in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
