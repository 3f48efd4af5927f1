"""Pairs that differ in one telling way, made and rated by rule: negation, a number, roles, or only order.

Rated sets hold too few of these to learn from. Each is built from the sentences of one split.
"""

import random
import re
from functools import cache

from corpora import klue, korsts, stsb
from kiwipiepy import Kiwi

from samesay.language.reading import find_negations
from samesay.training.examples import Pair

SAME, OTHER_NUMBER, SWAPPED, NEGATED = 0.97, 0.6, 0.42, 0.38

KOREAN_AGENTS = """
    경찰 도둑 선생님 학생 의사 환자 엄마 아들 고양이 토끼 사장 직원 손님 점원 형 동생 기자 배우 감독 선수
    호랑이 사자 민수 영희 지훈 수진 정부 기업 은행 고객 판매자 구매자 남편 아내 할머니 손자 여우 늑대 한국
    일본 집주인 세입자 팀장 친구 언니 군인
""".split()
KOREAN_VERBS = """
    때렸다 쫓았다 도왔다 불렀다 속였다 이겼다 좋아한다 칭찬했다 고소했다 밀었다 기다린다 초대했어요
    비판했습니다 따라갔어 공격했다 구했다 미워해요 찾고_있다 가르친다 깨웠어요 잡았다 설득했다
""".split()
KOREAN_GIFTS = """
    돈을_보냈다 책을_주었다 전화를_걸었어요 사과했다 편지를_썼다 선물을_줬어 길을_물었다 돈을_빌려줬습니다
    질문했어요
""".split()
KOREAN_PLACES = "서울 부산 대전 제주 인천 학교 집 회사 공항 호텔 도쿄 파리 역 병원 시청 광주".split()
KOREAN_TRIPS = """
    가는_표를_예매해_주세요 이동했다 가는_길_알려줘 이사했어요 가는_버스가_있나요? 택배를_보냈습니다
""".split()
KOREAN_QUALITIES = "빠르다 크다 더_강해요 유명하다 먼저_왔다 더_바쁩니다".split()
ENGLISH_AGENTS = """
    the_officer the_thief the_teacher the_student the_doctor the_patient my_mother her_son the_fox a_rabbit
    the_boss the_clerk a_customer the_seller the_buyer Alice Tom Maria John Google the_bank the_company
    France Brazil the_lion a_tiger the_coach the_player his_wife the_landlord the_tenant a_girl the_boy
    the_driver
""".split()
ENGLISH_VERBS = """
    helped chased called cheated defeated praised sued pushed invited criticised followed attacked rescued
    hired paid taught caught warned blamed kicked visited bought
""".split()
ENGLISH_GIFTS = """
    sent_money gave_a_book wrote_a_letter sold_a_car lent_ten_dollars passed_the_ball
""".split()
ENGLISH_PLACES = """
    London Paris Boston Denver Seoul Tokyo home work school the_airport the_hotel savings checking Rome
""".split()
ENGLISH_TRIPS = "Book_a_flight I_moved How_do_I_get Show_me_trains They_drove Transfer_it".split()
ENGLISH_QUALITIES = "faster bigger stronger older more_famous richer".split()
ENGLISH_TIMES = "yesterday last_week in_the_morning on_Monday after_lunch in_2015 at_the_station".split()
# The head must learn what the encoder misses, so its pairs use words that the adapter was not trained on.
FRESH_KOREAN = (
    """농부 화가 변호사 검사 택배기사 이웃 삼촌 조카 곰 매 쥐 뱀
    독일 중국 삼성 애플 노조 회사 선배 후배""".split(),
    """놀렸다 업었다 막았다 잡아먹었다 인수했다 배신했어
    안았다 믿는다 신고했어요 추월했다 찼다 뽑았습니다""".split(),
)
FRESH_ENGLISH = (
    """the_farmer the_painter a_lawyer the_judge my_neighbour her_uncle the_bear a_hawk the_mouse the_snake
    Germany China Apple Sony the_union the_firm Peter Lucy Ahmed the_car the_truck the_child""".split(),
    """teased carried blocked killed acquired betrayed hugged trusted reported passed hit loved found shot
    scared replaced watched raced""".split(),
)


@cache
def _kiwi():
    return Kiwi(num_workers=1)


def _marked(noun, particles):
    """`particles` is the form after a consonant, a slash, and the form after a vowel."""
    final = (ord(noun[-1]) - ord("가")) % 28
    closed = final != 0 and not (final == 8 and particles == "으로/로")
    return noun + particles.split("/")[0 if closed else 1]


def _korean_roles(chance, agents=KOREAN_AGENTS, verbs=KOREAN_VERBS):
    """A sentence, one that means the same in another order, and one with the roles exchanged."""
    kind = chance.choices(["object", "receiver", "trip", "standard", "together"], [5, 2, 2, 1, 1])[0]
    a, b = chance.sample(KOREAN_PLACES if kind == "trip" else agents, 2)
    subject = chance.choice(["이/가", "이/가", "은/는"])
    first, second, endings = {
        "object": (subject, "을/를", verbs),
        "receiver": (subject, chance.choice(["에게/에게", "한테/한테"]), KOREAN_GIFTS),
        "trip": ("에서/에서", chance.choice(["으로/로", "까지/까지"]), KOREAN_TRIPS),
        "standard": (subject, "보다/보다", KOREAN_QUALITIES),
        "together": ("과/와", subject, ["만났다", "함께_왔어요", "도착했습니다", "길을_걷고_있다"]),
    }[kind]
    frame = chance.choice(["", "", "어제 ", "오늘 아침에 ", "결국 "]) + "{} {} " + chance.choice(endings)
    plain, swapped = (frame.format(_marked(x, first), _marked(y, second)) for x, y in ((a, b), (b, a)))
    if kind == "together":
        return plain, swapped, None
    # Half of the exchanges leave each noun where it was, and move only the particles.
    in_place = frame.format(_marked(a, second), _marked(b, first))
    return (
        plain,
        frame.format(_marked(b, second), _marked(a, first)),
        chance.choice([swapped, swapped, in_place]),
    )


def _english_roles(chance, agents=ENGLISH_AGENTS, verbs=ENGLISH_VERBS):
    kind = chance.choices(
        ["passive", "moved", "receiver", "trip", "standard", "together"], [3, 3, 1, 2, 1, 1]
    )[0]
    a, b = chance.sample(ENGLISH_PLACES if kind == "trip" else agents, 2)
    verb, time, gift = (
        chance.choice(verbs),
        chance.choice(ENGLISH_TIMES),
        chance.choice(ENGLISH_GIFTS),
    )
    trip, quality = chance.choice(ENGLISH_TRIPS), chance.choice(ENGLISH_QUALITIES)
    frame, alike = {
        "passive": (f"{{0}} {verb} {{1}}", f"{{1}} was {verb} by {{0}}"),
        "moved": (f"{{0}} {verb} {{1}} {time}", f"{time}, {{0}} {verb} {{1}}"),
        "receiver": (
            f"{{0}} {gift} to {{1}}",
            f"{{0}} has {gift} to {{1}}".replace("has gave", "has given").replace("has wrote", "has written"),
        ),
        "trip": (f"{trip} from {{0}} to {{1}}", f"{trip} to {{1}} from {{0}}"),
        "standard": (f"{{0}} is {quality} than {{1}}", f"compared with {{1}}, {{0}} is {quality}"),
        "together": (f"{{0}} and {{1}} met {time}", f"{{1}} and {{0}} met {time}"),
    }[kind]
    stop = chance.choice(["", "."])
    texts = (frame.format(a, b), alike.format(a, b), chance.choice([frame, frame, frame, alike]).format(b, a))
    plain, same, swapped = (text[0].upper() + text[1:] + stop for text in texts)
    return plain, same, None if kind == "together" else swapped


def _reordered_korean(text):
    """A real sentence that starts with a subject and an object: scrambled, and with the nouns exchanged."""
    found = re.fullmatch(r"((?:\w+ )?)([가-힣]+)([이가]) ((?:\w+ )?)([가-힣]+)([을를]) (.+)", text)
    if not found:
        return None
    before, subject, marks_subject, between, target, marks_target, rest = found.groups()
    modifiers = _kiwi().tokenize(before + between)
    if any(token.tag.startswith(("J", "MA", "EC")) for token in modifiers) or subject == target:
        return None
    return (
        text,
        f"{between}{target}{marks_target} {before}{subject}{marks_subject} {rest}",
        f"{between}{_marked(target, '이/가')} {before}{_marked(subject, '을/를')} {rest}",
    )


def _negations(text):
    """Ways to negate `text`, which all mean the same."""
    if find_negations(text):
        return []
    if not re.search("[가-힣]", text):
        found = re.search(r"\b(is|are|was|were|should|could|would|do|does|did|can|will)\b(?= [a-z])", text)
        if not found:
            return []
        short = {"can": "can't", "will": "won't"}.get(found[0], found[0] + "n't")
        return [text[: found.start()] + form + text[found.end() :] for form in (f"{found[0]} not", short)]
    tokens = _kiwi().tokenize(text)
    last = max((place for place, token in enumerate(tokens) if token.tag[:2] == "EF"), default=0)
    while last and tokens[last].tag[0] == "E":
        last -= 1
    verb = tokens[last]
    if verb.tag[:2] not in ("VV", "VA", "VX", "XS") or verb.form == "주" or tokens[last + 1 :][:1] == []:
        return []
    start = text.rfind(" ", 0, verb.start) + 1
    head = [(token.form, token.tag) for token in tokens[: last + 1] if token.start >= start]
    tail = [(token.form, token.tag) for token in tokens[last + 1 :]]
    if verb.form == "있" and verb.tag != "VX":
        return [text[:start] + _kiwi().join([*head[:-1], ("없", "VA"), *tail])]
    forms = [text[:start] + _kiwi().join([*head, ("지", "EC"), ("않", "VX"), *tail])]
    if len(head) == 1 and verb.tag != "VX":
        forms.append(f"{text[:start]}안 {text[start:]}")
    return forms


def _renumbered(text, chance):
    found = list(re.finditer(r"\d+|\b(?:[Tt]wo|[Tt]hree|[Ff]our|두|세)(?= )", text))
    if not found:
        return None
    number = chance.choice(found)
    if number[0].isdigit():
        other = number[0][:-1] + chance.choice([digit for digit in "123456789" if digit != number[0][-1]])
    else:
        other = chance.choice(["다섯", "여섯", "네"] if number[0] in "두세" else ["five", "six", "seven"])
    return text[: number.start()] + other + text[number.end() :]


def _role_group(plain, same, swapped):
    plain, same = plain.replace("_", " "), same.replace("_", " ")
    wrong = [Pair(text, swapped.replace("_", " "), SWAPPED) for text in (plain, same)] if swapped else []
    return (Pair(plain, same, SAME), *wrong)


def contrasts(split, count, seed=0, fresh=False):
    """About `count` groups of pairs."""
    chance = random.Random(f"{split} {seed}")
    rated = [pair for pair in korsts(split) + stsb(split) + klue(split) if len(pair.left) < 60]
    chance.shuffle(rated)
    roles = [
        _role_group(*make(chance, *words * fresh))
        for make, words in ((_korean_roles, FRESH_KOREAN), (_english_roles, FRESH_ENGLISH))
        for _ in range(count // 5)
    ]
    reordered, negated, renumbered = [], [], []
    for pair in rated:
        # A close paraphrase joins in, so that the change is also seen beside different wording.
        originals = [(pair.left, 1.0), *([(pair.right, pair.rating)] if pair.rating >= 0.8 else [])]
        if len(reordered) < count // 10 and (texts := _reordered_korean(pair.left)):
            reordered.append(_role_group(*texts))
        elif len(renumbered) < count // 7 and (other := _renumbered(pair.left, chance)):
            renumbered.append(tuple(Pair(text, other, OTHER_NUMBER * like) for text, like in originals))
        elif (
            len(negated) < count // 3 and not find_negations(pair.right) and (forms := _negations(pair.left))
        ):
            chance.shuffle(forms)
            alike = [Pair(*forms, SAME)] if len(forms) == 2 and chance.random() < 0.5 else []
            negated.append((*(Pair(text, forms[0], NEGATED * like) for text, like in originals), *alike))
    return roles + reordered + negated + renumbered
