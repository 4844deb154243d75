"""Stretches of text that no phrase may touch: addresses, bylines, notices, dates and amounts."""

from collections.abc import Iterator

import regex

from ko_samrank.documents import Span

_SURNAME = "(?:남궁|황보|제갈|선우|독고|[김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민진나지엄채원천방공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉])"  # noqa: E501
_NAME = f"{_SURNAME}[가-힣]{{1,2}}"
_REPORTER = "(?:(?:선임|수습|객원|인턴|사진|전문|시민) ?)?(?:기자|특파원|논설위원|통신원)"
_URL_BODY = r"[\w--\p{Hangul}\p{Han}]"
_UNITS = (
    "원|달러|유로|엔|위안|파운드|명|일|시|분|초|건|개|개월|개국|개사|개소|곳|회|배|세|살|여명|가지|톤|점|위|권|표|석|척|마리|"
    "시간|주|주일|주년|년간|일간|년째|일째|번째|번|퍼센트|포인트|미터|킬로미터|가구|종|여개|편|채|필지|"
    "[kcmnμ]?m[23]?|[kmμ]?g|m?[lL]|ha|[kKMGT]?(?:Wh?|Hz|bps)|[KMGT]B|dB|Bq|ms|ppm|t"
)

_PATTERNS = [
    r"(?i:https?://|ftp://|www\.)[^\s<>\"'()\[\]“”‘’]+",
    rf"(?<![\w.+\-])[\w.+\-]{{1,64}}@[{_URL_BODY}\-]+(?:\.[{_URL_BODY}\-]+)+",
    r"(?<![A-Za-z0-9.\-])(?:[A-Za-z0-9\-]{1,63}\.){1,6}(?:com|net|org|kr|jp|cn|uk|io|gov|edu|info|co|ly|me|ai)"
    r"(?![A-Za-z0-9])"
    r"(?:/[!-~]*)?",
    r"&(?:[a-z]{2,6}|#\d{2,5});",
    # A byline is a name and a title, followed by the end of the line, a mark or an address.
    rf"(?<![가-힣])(?:{_NAME}[·,] ?){{0,3}}{_NAME} ?(?<!대){_REPORTER}"
    r"(?= ?(?:$|[=\])|/(<]|[\w.]{1,64}@|입니다|가 (?:보도|전)))",
    rf"^(?:{_REPORTER}|(?:취재|촬영|사진|글) ?[:=]) ?{_NAME}$",
    rf"(?<=뉴스 ){_NAME}(?=입니다)",
    # A press release names the head of its agency by habit, whatever it is about: 산림청(청장 홍길동).
    rf"(?<=\()[가-힣 ]{{0,10}}(?:장관|[청원처관소사회단]장|이사장|총장) {_NAME}(?=[,)])",
    r"(?<![\d\-])(?:0\d{1,2}[\-)]\d{3,4}|1[5-8]\d\d)-\d{4}(?!\d)",
    r"(?<=[\d일.] ?\()[월화수목금토일](?=\))",
    r"(?:USD|KRW|EUR|JPY|CNY|[$₩€£¥]) ?\d[\d,.]*|(?<![\w.])\d{1,3}(?:,\d{3})+[A-Za-z]*",
    r"[(\[][가-힣 ·]{2,12}= ?[\w ]{2,14}[)\]]",
    r"(?:저작권자|(?i:copyright))(?= ?[|(ⓒ:])[^\n]{0,80}",
    r"무단 ?(?:전재|복제|배포)[^\n.]{0,30}금지",
    # Inside a sentence the reporter may be the subject of the story, so only the title goes.
    rf"(?<=(?<![가-힣]){_SURNAME}[가-힣]{{2}} ?)(?<!대){_REPORTER}(?! ?(?:회견|간담회|협회|단|실))",
]
_NOISE = regex.compile("|".join(_PATTERNS), regex.V1 | regex.MULTILINE)

# A count or a measure, as one word. Ordinals, months and years are not here: they begin terms (3차 핵실험, 6월 항쟁).
_AMOUNT = regex.compile(
    rf"(?<![\w.\-·])(?:\d[\d,.]{{0,20}}(?:[십백천만억조]+여? ?|여 ?)?){{1,4}} ?(?:(?:{_UNITS})(?![A-Za-z])|%p?)"
    r"|(?<![\w.\-·])\d{1,3}여? ?년"
)


def noise_spans(text: str) -> Iterator[Span]:
    return (match.span() for match in _NOISE.finditer(text))


def amount_spans(text: str) -> Iterator[Span]:
    return (match.span() for match in _AMOUNT.finditer(text))
