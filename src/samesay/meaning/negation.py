"""Finding negation in Korean and English, which sentence vectors barely register."""

import re

_ENGLISH = r"""
    \b(?: not(?!\ only) | never | no(?![.\ ]*\d) | none | nobody | nothing | nowhere | neither | cannot
        | without | unable | [a-z]+n['’]t
        | (?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)nt )\b
"""
# 안 and 못 also begin nouns (안내, 안경, 못), so when joined to the next word they count only before a verb.
_KOREAN = r"""
    (?<![가-힣])안(?![가-힣])
    | (?<![제고불편감])안(?=[돼됩됨됐됬되된될좋])
    | (?<![가-힣])안(?=[해했합함할갔갑와왔옵온올봐봤봅본볼먹맞들열받줘줬떠뜨써쓰켜꺼웃]
        | 하[고는네면지] | 한다 | 가[요고는면] | 나[와오왔옵요네] | 보[이여내냈고] | 오[네고는면])
    | (?<!잘)(?<!연)못(?!생|지않|[을에]\b|이\b)
    | 않 | 없 | 불가(?!피|리|사의) | 금지 | 모르|모른|모릅|몰라|몰랐
    | (?<!뿐만\ )(?<!뿐\ )(?:아니(?!면)|아[닌닙닐님냐녜])
    | 지[는도]?\ ?(?:마(?=\b|[라세십시요셔])|말(?=[아고자라것기도])|말\b|맙)
"""
_NEGATION = re.compile(f"{_ENGLISH} | {_KOREAN}", re.VERBOSE | re.IGNORECASE)


def find_negations(text: str) -> list[tuple[int, int]]:
    """The start and end of each negation in a normalised text."""
    # A prohibition's match begins at the 지 of the verb before it, which is not the negation.
    return [
        (max(found.start(), found.end() - 1) if found[0][0] == "지" else found.start(), found.end())
        for found in _NEGATION.finditer(text)
    ]
