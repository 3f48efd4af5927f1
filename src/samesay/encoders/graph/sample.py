"""What an encoder reads to be calibrated: texts written for this, and a spread of its own vocabulary."""

import numpy as np

from samesay.encoders.feeding import Feed, Feeder
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.tokens import Splitter
from samesay.encoders.weights import WORD_EMBEDDINGS
from samesay.encoders.windows import Windows
from samesay.prepared import Ragged
from samesay.storage.arrays import require_finite
from samesay.storage.folders import reading

# Encoders keep their largest values for delimiters, repetition and the empty text, so those are here too.
_TEXTS = """
.
네
Thanks!
Where is the nearest station?
The invoice, dated 3 March 2021, came to $4,870.50; it wasn't paid (see page 12).
She opened the window. It had stopped raining, and two boys were kicking a ball against the wall.
so so so so tired of this lol :( #monday @you http://example.com/a?b=1
An old farmer is mending a fence.
Three children sit on the steps, eating ice cream.
Parliament delays vote on fishing quotas after ministers clash
Shares in the shipbuilder fell by 4 percent on Tuesday, to their lowest in a year.
I can't log in, and the reset email never arrives. What should I do?
If the dough is too sticky, you probably haven't let it rest long enough.
The room was small but spotless, and the owner lent us her bicycles.
Enzymes lower the energy that a reaction needs, without being used up themselves.
Please cancel my subscription before the next payment.
Nobody knows who built the tower, or why.
내일 오후 세 시에 회의실을 예약해 주시겠어요?
강은 북쪽 산지에서 시작해 평야를 지나며, 1985년에 하구에 둑이 세워졌다. 길이는 약 210km이다.
진짜 너무 좋았음ㅋㅋㅋㅋㅋㅋ.... 또 가고 싶다!!!! 😀
할머니가 마당에서 빨래를 널고 있다.
아이 둘이 눈 덮인 언덕에서 썰매를 탄다.
갈색 염소 한 마리가 바위 위에 서 있습니다.
한 청년이 자전거 바퀴를 고치고 있다.
국회, 예산안 처리 또 연기…여야 책임 공방
경찰은 화요일 새벽 창고에서 난 불로 두 명이 다쳤다고 밝혔다.
지난 분기 수출은 반도체 수요가 살아나면서 7.2% 늘었습니다.
주문한 물건이 다른 주소로 갔는데 어떻게 해야 하나요?
자동이체를 해지하고 싶어요
방은 좁았지만 깨끗했고 주인분이 친절하셨어요.
국물이 너무 짜고 양도 적어서 다시는 안 갈 듯
요즘 잠이 안 와서 힘들어
외출할 때는 난방을 켜 두지 마세요.
반죽이 너무 질다면 아마 충분히 숙성하지 않았기 때문일 것이다.
그것은 당신이 무엇을 가장 중요하게 생각하는지에 달려 있습니다.
효소는 스스로 소모되지 않으면서 반응에 필요한 에너지를 낮춘다.
누가 그 탑을 세웠는지는 아무도 모른다.
今日は晴れです。我们明天见。Спасибо, до завтра. Hasta mañana.
0 0 0 0 0 0 0 0 - - - - - - - -
"""
_DRAWN_LENGTHS = (1, 2, 3, 5, 8, 12, 16, 24, 32, 64) * 3
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def sample_feed(spec: EncoderSpec, splitter: Splitter) -> Feed:
    written = splitter.split(_TEXTS.splitlines())
    # An even spread that, unlike a seeded one, no library's release can change.
    spread = np.arange(sum(_DRAWN_LENGTHS)) * _GOLDEN_RATIO % 1
    # Vocabularies list common tokens first, and the power draws more of those.
    ids = (spread**4 * spec.vocabulary).astype(np.int64)
    drawn = Ragged.from_lengths(ids, _DRAWN_LENGTHS)
    cuts = (
        Windows.cut(runs, written.opening, splitter.closing, spec.window) for runs in (written.ids, drawn)
    )
    feed = Feeder(spec)([cut.inputs(np.array([row]))[0] for cut in cuts for row in range(len(cut))])
    with reading(spec.weights):
        require_finite({WORD_EMBEDDINGS: feed["embedded"]})
    return feed
