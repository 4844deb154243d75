import pytest
import torch
from helpers import ARTICLE, assert_same_phrases, save_tiny_model

from ko_samrank import Extractor, KoSamrankError
from ko_samrank.attention import hardware
from ko_samrank.attention.linear import make_linear

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(not hardware._processor().get("avx2"), reason="int8 needs an x86 processor with AVX2")


def scores_of(extractor, text):
    return {phrase.text: phrase.score for phrase in extractor.extract(text, top_k=None)}


@pytest.mark.parametrize("precision", ["bfloat16", pytest.param("int8", marks=needs_int8)])
def test_reduced_precision_is_close_to_float32(precision, general, labelled):
    reduced = Extractor(device="cpu", precision=precision)
    got, expected = scores_of(reduced, labelled[0].text), scores_of(general, labelled[0].text)
    assert reduced.precision == precision
    assert got != expected
    assert got == pytest.approx(expected, abs=0.05)


@needs_int8
def test_int8_results_do_not_depend_on_the_batch_or_on_what_came_first(labelled):
    one, other = (Extractor(heads=[(2, 1), (3, 9)], device="cpu", precision="int8") for _ in range(2))
    texts = [ARTICLE * 2, *(document.text for document in labelled[:5])]
    for text, batched in list(zip(texts, one.extract_many(texts), strict=True))[::-1]:
        assert_same_phrases(batched, other.extract(text))


@needs_int8
@pytest.mark.parametrize("after_gelu", [False, True])
def test_int8_products_do_not_overflow(after_gelu):
    """Without VNNI, two neighbouring products at the top of their range would pass 16 bits."""
    torch.manual_seed(0)
    linear = make_linear(torch.ones(8, 64), torch.zeros(8), precision="int8", device=CPU, after_gelu=after_gelu)
    edges = torch.tensor([[0, 199]])
    linear(torch.rand(200, 64), edges)
    assert linear(torch.full((200, 64), 50.0), edges) == pytest.approx(3200, rel=0.02)


@pytest.mark.parametrize(
    ("instructions", "has_int8", "width", "expected"),
    [
        ([], True, 768, "float32"),
        (["avx2"], True, 768, "int8"),
        (["avx2"], True, 128, "float32"),
        (["avx2"], False, 768, "float32"),
        (["avx2", "avx512_bf16"], False, 768, "bfloat16"),
    ],
)
def test_auto_takes_only_what_the_processor_runs_natively(instructions, has_int8, width, expected, monkeypatch):
    monkeypatch.setattr(hardware, "_processor", lambda: dict.fromkeys(instructions, True))
    assert hardware.resolve_precision("auto", CPU, has_int8=has_int8, width=width) == expected


def test_int8_is_refused_for_a_family_that_lacks_it(tmp_path):
    with pytest.raises(KoSamrankError, match="int8 runs the BERT"):
        Extractor(model=save_tiny_model(tmp_path, "gpt2"), precision="int8")
