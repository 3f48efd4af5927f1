"""Everyday opposites, in both languages. A text that has one side and a text that has the other disagree."""

# Each line has two sides. Korean verbs are given by their stems, and English words by their lemmas.
_OPPOSITES = """
on enable activate 켜 켜지 활성화 / off disable deactivate 끄 꺼지 비활성화
open unlock 열 열리 / close shut lock 닫 닫히 잠그 잠기
up rise increase raise higher louder 오르 올리 올라가 높이 늘리 늘어나 증가 상승 인상 ▲ ↑ / down decrease reduce lower quieter 내리 내려가 떨어지 낮추 줄이 줄어들 감소 하락 인하 ▼ ↓
high 높 / low 낮
maximum max 최대 / minimum min 최소
before 식전 이전 / after 식후 이후
early earlier 일찍 앞당기 / late 늦 미루 늦추
indoor indoors 실내 내부 / outdoor outdoors 실외 야외 외부
entrance 입구 / exit 출구
left 왼쪽 좌측 좌회전 / right 오른쪽 우측 우회전
north northern 북쪽 북부 / south southern 남쪽 남부
east eastern 동쪽 동부 / west western 서쪽 서부
buy purchase 구매 구입 매수 / sell 팔 판매 매도
buyer customer 구매자 고객 / seller 판매자
landlord 임대인 집주인 / tenant 임차인 세입자
employer 고용주 사업주 / employee 근로자
sender 발신자 발신 / recipient 수신자 수신
debit 체크카드 / credit 신용카드
deposit 입금 / withdraw withdrawal 출금 인출
import 수입 / export 수출
upload 업로드 / download 다운로드
arrive arrival 도착 / depart departure 출발
입국 / 출국
출근 / 퇴근
체크인 입실 / 체크아웃 퇴실
로그인 login / 로그아웃 logout
win 이기 승리 / lose 패배
subscribe 가입 / unsubscribe 탈퇴
add 추가 / remove delete 삭제 제거
accept approve 승인 허용 수락 찬성 / reject deny refuse decline 거절 거부 반대 반려
succeed success successful 성공 합격 / fail failure 실패 불합격 탈락
include 포함 / exclude 제외
love 좋아하 / hate dislike 싫어하
good great best better 좋 최고 / bad worst worse terrible 나쁘 최악
true / false
hot warm 덥 뜨겁 따뜻 난방 온수 / cold 춥 차갑 냉방 냉수
big large bigger larger 크 대형 / small smaller 작 소형
fast quick quickly 빠르 빨리 / slow slowly 느리 천천히
cheap cheaper 싸 저렴 / expensive 비싸
무료 / 유료
clean 깨끗 청결 / dirty 더럽 지저분
long longer 길 / short shorter 짧
heavy 무겁 / 가볍
easy 쉽 / difficult 어렵
safe 안전 / dangerous unsafe 위험
automatic automatically 자동 / manual manually 수동
temporary temporarily 임시 / permanent permanently 영구
domestic 국내 국내선 / international overseas abroad 해외 국외 국제선
online 온라인 / offline 오프라인
morning 오전 / afternoon 오후
지상 / 지하
man men male boy 남자 남성 소년 / woman female girl 여자 여성 소녀
father dad 아빠 아버지 / mother mom mum 엄마 어머니
son 아들 / daughter 딸
husband 남편 / wife 아내
"""  # noqa: E501

SIDES: dict[str, tuple[int, int]] = {
    word: (pair, side)
    for pair, line in enumerate(_OPPOSITES.strip().splitlines())
    for side, words in enumerate(line.split("/"))
    for word in words.split()
}
"""For each word, the number of its pair, which is under 64, and its side."""
