import os
import pickle
import subprocess
import sys

import pytest
from helpers import RESOURCES, phrases

from ko_samrank import Extractor, KiwiAnalyzer, KomoranAnalyzer, KoSamrankError, MecabAnalyzer, Morpheme, Role


def test_roles_and_offsets(analyzer):
    text = "학교에서 5G를"
    assert [(text[start:end], role) for start, end, role in analyzer.analyze(text)] == [
        ("학교", Role.NOUN),
        ("에서", Role.PARTICLE),
        ("5", Role.NUMBER),
        ("G", Role.FOREIGN),
        ("를", Role.PARTICLE),
    ]


def test_an_adapter_survives_pickling(analyzer):
    assert pickle.loads(pickle.dumps(analyzer)).analyze("반도체 수출") == analyzer.analyze("반도체 수출")


@pytest.mark.parametrize("adapter", [KiwiAnalyzer, KomoranAnalyzer, MecabAnalyzer])
def test_own_user_dictionary(adapter, tmp_path):
    path = tmp_path / "words.txt"
    if adapter is MecabAnalyzer:
        source, path = tmp_path / "words.csv", tmp_path / "words.dic"
        source.write_text("가나다라마을,1786,3546,-9000,NNP,*,T,가나다라마을,*,*,*,*\n", encoding="utf-8")
        subprocess.run([sys.executable, "-m", "mecab", "dict-index", "--userdic", path, source], check=True)
    else:
        path.write_text("가나다라마을\tNNP\n", encoding="utf-8")
    expected = Morpheme(0, 6, Role.PROPER_NOUN)
    assert adapter(user_dictionary=path).analyze("가나다라마을에 갔다")[0] == expected
    with pytest.raises(KoSamrankError, match="not a file"):
        adapter(user_dictionary=tmp_path / "absent")


def test_an_in_house_analyzer(tiny_model, monkeypatch):
    monkeypatch.syspath_prepend(RESOURCES)
    from my_analyzer import MyAnalyzer

    extractor = Extractor(model=tiny_model, analyzer=MyAnalyzer())
    assert {phrase.text for phrase in extractor.extract("반도체는 수출을 이끈다")} == {"반도체", "수출"}
    assert extractor.profile.analyzer == "my-analyzer"
    with pytest.raises(KoSamrankError, match=r"my-analyzer.*pass it"):
        Extractor(extractor.profile)


@pytest.mark.parametrize("morpheme", [Morpheme(0, 99, "noun"), Morpheme(0, 1, "NNG"), (0, 1, "noun")])
def test_a_faulty_analyzer_is_named(morpheme):
    class Faulty:
        name = "faulty"

        def analyze(self, text):
            return [morpheme]

    with pytest.raises(KoSamrankError, match="'faulty' gave"):
        phrases(Faulty(), "반도체")


@pytest.mark.parametrize(
    ("setup", "analyzer", "advice"),
    [
        ("sys.modules['mecab'] = None", "mecab", "ko-samrank[mecab]"),
        ("sys.modules['konlpy'] = None", "komoran", "ko-samrank[komoran]"),
        ("import jpype; jpype.getDefaultJVMPath = lambda: '/absent/libjvm.so'", "komoran", "default-jre-headless"),
    ],
)
def test_what_is_missing_is_named(setup, analyzer, advice):
    code = f"import sys; {setup}; from ko_samrank.cli import main; main()"
    command = [sys.executable, "-c", code, "extract", "--text", "반도체", "--analyzer", analyzer]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    assert result.returncode == 2
    assert advice in result.stderr
    assert result.stderr.count("\n") == 1
