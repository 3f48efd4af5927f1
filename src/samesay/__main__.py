"""`python -m samesay`."""

import sys

from samesay.cli import main

if __name__ == "__main__":
    sys.exit(main())
