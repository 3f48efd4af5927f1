"""All that samesay knows of Korean and English: amounts, dates, negation, tense, mood and roles.

Names are imported on first use, since their patterns take a while to compile.
"""

import lazy_loader

VERSION = 3
"""Part of a model's identity. Raise it when `read_facts` changes, so that saved indexes are made again."""

# The names are listed in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
