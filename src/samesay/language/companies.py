"""What a company's name may be written with or without."""

import re

_LEGAL_FORM = re.compile(
    r"""(?x)
    \((?:주|유|사|재|합)\) | (?:주식|유한(?:책임)?|합자|합명)회사 | (?:사단|재단)법인
    | (?<=\w)[ ,.]{1,3}
      (?:inc(?:orporated)? | corp(?:oration)? | co(?:mpany)?(?![-\w])
      | ltd | limited(?!\ edition) | llc | plc | gmbh)\b
    """
)


def without_legal_form(text: str) -> str:
    """A lower-case name without "Inc.", 주식회사 and the like, unless it has nothing else."""
    return _LEGAL_FORM.sub("", text).strip() or text
