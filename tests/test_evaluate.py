import pytest

from ko_samrank import Document, Keyphrase, KoSamrankError, evaluate


class Splitter:
    """Anything with extract_many can be evaluated."""

    def extract_many(self, documents, top_k):
        return [[Keyphrase(text, 1.0) for text in document.text.split(",")][:top_k] for document in documents]


def test_f1_by_the_stated_formula():
    result = evaluate(
        Splitter(),
        [
            Document("인공 지능,인공지능,ａｉ,가,나,다,수출", keyphrases=["인공지능", "AI", "수출", "없는 말"]),
            Document("반도체", keyphrases=["시장"]),
            Document("반도체"),
        ],
    )
    assert (result.documents, result.unlabelled, result.labels, result.labels_in_text) == (2, 1, 5, 3)
    assert result.f1 == pytest.approx({5: 4 / 9 / 2, 10: 6 / 14 / 2, 15: 6 / 19 / 2})
    assert (result.precision[5], result.recall[5]) == pytest.approx((0.2, 0.25))
    assert result.f1_interval[5] == pytest.approx((0, 4 / 9))


def test_english_matches_by_stem_and_stems_are_not_stemmed_again():
    assert evaluate(Splitter(), [Document("Neural Networks", keyphrases=["neural network"])]).recall[5] == 1
    stems = [Document("databases", keyphrases=["databas"])]
    assert evaluate(Splitter(), stems, stemmed_labels=True).recall[5] == 1
    assert evaluate(Splitter(), stems).recall[5] == 0


def test_no_labels():
    with pytest.raises(KoSamrankError, match="No document has labels"):
        evaluate(Splitter(), [Document("반도체")])
