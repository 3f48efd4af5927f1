from .amounts import find_amounts as find_amounts
from .amounts import respell_amounts as respell_amounts
from .differing import differences as differences
from .facts import CONFLICTS as CONFLICTS
from .facts import FACTS as FACTS
from .facts import conflicts as conflicts
from .facts import count_negations as count_negations
from .facts import read_facts as read_facts
from .numbers import find_numbers as find_numbers
from .reading import find_negations as find_negations

VERSION: int
