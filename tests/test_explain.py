import math

import numpy as np
import pytest
from helpers import ARTICLE, save_tiny_model
from lxml import html

from ko_samrank import Extractor

HOSTILE = (
    '  <script>alert(1)</script> ＡＩ 반도체 "수출" & <img src=x onerror=alert(2)> 😀 </p>{{ 7*7 }}\n\n반도체 시장 '
)


def shown_text(page, classes="words"):
    return html.fromstring(page).xpath(f'//p[@class="{classes}"]')[0]


def test_a_rankers_terms_add_up_to_the_log_odds(general):
    explanation = general.explain(ARTICLE, title="폐배터리 재활용", top_k=20)
    assert explanation.phrases == general.extract(ARTICLE, title="폐배터리 재활용", top_k=20)
    for phrase, terms in zip(explanation.phrases, explanation.contributions, strict=True):
        assert 1 / (1 + math.exp(-sum(terms.values()))) == pytest.approx(phrase.score, abs=1e-4)
    assert explanation.contributions[0]["position"] > 0
    assert max(explanation._text_tokens.values()) == pytest.approx(explanation.phrases[0].score, abs=1e-5)


@pytest.mark.parametrize("options", [{}, {"token_score": "global"}, {"aggregation": "paper"}])
def test_an_ensembles_terms_add_up_to_the_score(tiny_model, options):
    explanation = Extractor(model=tiny_model, heads=[(3, 1), (1, 2)], **options).explain(ARTICLE)
    assert next(iter(explanation.contributions[0])) in ("L3H1 global", "L1H2 global")
    for phrase, terms in zip(explanation.phrases, explanation.contributions, strict=True):
        assert sum(terms.values()) == pytest.approx(phrase.score, abs=1e-5)


@pytest.mark.parametrize("family", ["bert", "gpt2"])
def test_the_shading_is_what_samrank_adds_up(family, tmp_path):
    extractor = Extractor(model=save_tiny_model(tmp_path, family), heads=[(2, 1)], length_exponent=0)
    explanation = extractor.explain(ARTICLE, diversity=0)
    tokens = explanation._text_tokens.items()
    sums = [
        sum(score for (at, _), score in tokens if any(start <= at < end for start, end in phrase.spans))
        for phrase in explanation.phrases
    ]
    assert np.divide(sums, sums[0]) == pytest.approx([phrase.score for phrase in explanation.phrases], abs=1e-4)


def test_the_users_text_stays_text(tiny):
    explanation = tiny.explain(HOSTILE, title="<b>제목</b>", top_k=None)
    for page in (explanation.to_html(), explanation._repr_html_()):
        assert shown_text(page).text_content() == HOSTILE
        assert shown_text(page, "words title").text_content() == "<b>제목</b>"
        assert not html.fromstring(page).xpath("//script | //img | //link | //*[@src or @href]")


def test_highlights_lie_on_the_phrases(tiny):
    page = tiny.explain("😀 올해 ＡＩ가 떴다.", top_k=None).to_html()
    assert "".join(shown_text(page).xpath('span[@class="phrase"]/text()')) == "ＡＩ"


@pytest.mark.parametrize("text", ["", "   ", "아 \ud83d 좋다"])
def test_a_text_with_no_phrases(tiny, text):
    assert b"No keyphrases were found" in tiny.explain(text).to_html().encode()


def test_the_command(cli, tiny_model, tmp_path):
    source, page = tmp_path / "in.txt", tmp_path / "why.html"
    source.write_text(ARTICLE, encoding="utf-8")
    assert cli("explain", source, "-o", page, "--model", tiny_model)[:2] == (0, "")
    assert shown_text(page.read_text(encoding="utf-8")).text_content() == ARTICLE
    status, _, message = cli("explain", source, "-o", source)
    assert (status, "also an input" in message, source.read_text(encoding="utf-8")) == (2, True, ARTICLE)
    assert "also an input" in cli("explain", source, "--profile", page, "-o", page)[2]
