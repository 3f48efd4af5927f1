"""Texts as people mistype and wrap them, for what folding cannot undo."""

import re

from corpora import is_korean

_FIRST, _VOWELS, _FINALS = 0xAC00, 21, 28
# By their numbers within a syllable: what sounds alike, or lies on the next key.
_INITIALS = {
    0: (1, 5),
    1: (0,),
    3: (4, 12),
    4: (3,),
    2: (11, 6),
    7: (12, 8),
    9: (10, 0),
    10: (9,),
    12: (13, 3),
    18: (11, 5),
}
_VOWEL_SLIPS = {
    1: (5,),
    5: (1,),
    10: (11, 15),
    11: (10, 15),
    15: (10,),
    7: (5,),
    0: (4, 20),
    4: (0, 8),
    8: (4, 13),
    13: (18, 8),
    18: (13,),
    20: (0,),
    19: (20, 5),
    12: (6,),
}
_FINAL_SLIPS = {
    20: (19,),
    19: (20,),
    6: (4,),
    4: (6, 21),
    27: (19, 0),
    18: (17,),
    0: (4, 21),
    21: (4,),
    8: (0,),
    16: (4,),
}
_TRIMMINGS = {
    True: "ㅠㅠ ㅜㅜ ㅋㅋ ㅎㅎ ㅠ ㅋ ;; 😭 🙏 😊 👍 :) 🥲 😅".split(),
    False: "lol pls thx :) :( 😭 🙏 😊 👍 thanks please 🤔".split(),
}
_GREETINGS = {
    True: """안녕하세요. | 안녕하세요, 문의드립니다. | 수고하십니다. | 저기요 | 혹시 | 담당자님께.
    | 고생 많으세요! | 바쁘신데 죄송합니다만 | 질문 있습니다. | 좋은 아침입니다. | 항상 잘 이용하고 있습니다.
    | 여쭤볼 게 있는데요, | 실례합니다. | [문의] | 다름이 아니라 | 운영자님 안녕하십니까.
    | 매번 친절한 상담 고맙습니다. | 처음 글 남겨 봅니다. | 날씨가 추운데 건강 조심하세요.""".split("|"),
    False: """Hi, | Hello there. | Dear support team, | Good morning! | Quick question: | Hey guys | Re:
    | To whom it may concern, | Sorry to bother you, but | Hope you are well.
    | Hi, I have a question. | Dear Sir or Madam,
    | I am a long-time customer. | First time posting here.""".split("|"),
}
_CLOSINGS = {
    True: """감사합니다. | 빠른 회신 기다리겠습니다. | 답변 주시면 고맙겠습니다. | 좋은 하루 보내세요.
    | 수고하세요 | 잘 부탁드립니다. | 읽어 주셔서 감사합니다. | 모바일에서 보낸 메일입니다.
    | 확인 좀 해 주세요. | 이 메일의 무단 배포를 금합니다. | 이용 약관을 읽었으며 이에 동의합니다.
    | 자동으로 작성된 메시지입니다. | 검토 후 연락 바랍니다. | 수신을 원하지 않으시면 알려 주십시오.
    | 오타는 양해 바랍니다. | 제공한 정보는 상담 목적으로만 사용됩니다. | 영업 지원팀 드림""".split("|"),
    False: """Thanks in advance. | Kind regards | Thank you! | Looking forward to your reply. | Cheers
    | Any help is appreciated. | Have a nice day. | Get the mail app for your tablet. | Let me know, thanks.
    | If you received this message in error, delete it. | Written on the go, so forgive any errors.
    | The contents may be privileged and are for the addressee alone. | Best wishes, Accounts Department
    | Think of the environment before printing. | I accept the privacy policy. | Sent using a mobile device.
    | Please do not reply to this address.""".split("|"),
}


def with_typo(text, chance):
    letters = [found.start() for found in re.finditer("[가-힣]|(?<=[a-z]{2})[a-z](?=[a-z])| (?=[a-z])", text)]
    if not letters:
        return text
    place = chance.choice(letters)
    letter, before, after = text[place], text[:place], text[place + 1 :]
    if letter == " ":
        return before + after
    if letter.isascii():
        return before + chance.choice([after, letter * 2 + after, after[0] + letter + after[1:]])
    initial, rest = divmod(ord(letter) - _FIRST, _VOWELS * _FINALS)
    parts, part = [initial, *divmod(rest, _FINALS)], chance.choice([0, 1, 1, 2])
    parts[part] = chance.choice((_INITIALS, _VOWEL_SLIPS, _FINAL_SLIPS)[part].get(parts[part], [parts[part]]))
    return before + chr(_FIRST + (parts[0] * _VOWELS + parts[1]) * _FINALS + parts[2]) + after


def wrapper(korean, chance):
    """A format string that puts a greeting, a signature or a notice around a message."""
    greetings, closings = (
        chance.sample(texts[korean], chance.randint(0, 2)) for texts in (_GREETINGS, _CLOSINGS)
    )
    return " ".join([*greetings, "{}.", *(closings or [chance.choice(_CLOSINGS[korean])])])


def as_typed(text, chance):
    """Mostly the text itself."""
    korean, draw = is_korean(text), chance.random()
    if draw < 0.10 and len(text) > 4:
        return with_typo(text, chance)
    if draw < 0.22:
        return text.rstrip("?")
    if draw < 0.245:
        return f"{text} {chance.choice(_TRIMMINGS[korean])}"
    return wrapper(korean, chance).format(text) if draw < 0.26 and len(text) > 8 else text
