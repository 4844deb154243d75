import gzip
import io
import json
import sys

import openpyxl
import pytest
from files import save, save_sheets

from ko_samrank import Document, KoSamrankError, read_documents
from ko_samrank.formats.labels import split_labels

RECORDS = [
    {
        "id": "00123",
        "title": "반도체, 수출",
        "text": '첫 줄의 "인용"; 끝\n둘째 줄\t똠방각하',
        "keyphrases": "반도체; C#",
    },
    {"id": "00124", "title": "제목", "text": "본문", "keyphrases": "수출"},
]
DOCUMENTS = [Document(r["text"], r["title"], r["id"], r["keyphrases"].split("; ")) for r in RECORDS]


def read(tmp_path, name, content, **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_documents(path, **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.tsv", "a.jsonl.gz", "a.csv.gz"])
def test_text_formats_in_every_encoding(tmp_path, name, encoding):
    assert list(read_documents(save(RECORDS, tmp_path / name, encoding))) == DOCUMENTS


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl", "a.json", "a.tsv", "a.csv.gz"])
def test_standard_input_is_known_by_its_content(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(save(RECORDS, tmp_path / name).read_bytes())))
    documents = read_documents("-")
    assert list(documents) == list(documents) == DOCUMENTS


@pytest.mark.parametrize(
    "content",
    [
        "제목;본문\r\n가, 나;다, 라\r\n",
        '제목, 본문\n"가, 나", "다, 라"\n',
        '검색범위,본문,\n번호,제목,본문\n1,"가, 나","다, 라"\n',
        '작성일,2026\n제목,본문\n"가, 나","다, 라"\n',
        "제목|본문\r가, 나|다, 라",
        'TITLE , Content\n\n,\n"가, 나","다, 라"\n,,,\n',
        '기사 목록,,\n2026년 1월,,\n\n제목,내용,\n"가, 나","다, 라",\n',
        'sep=;\n본문\nbody;title\n"다, 라";가, 나\nbody;title\n',
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert read(tmp_path, "a.csv", content) == [Document("다, 라", "가, 나")]


def test_a_tsv_cell_may_begin_with_a_quotation(tmp_path):
    assert read(tmp_path, "a.tsv", 'title\ttext\n"인용" 제목\t본문\n') == [Document("본문", '"인용" 제목')]


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.jsonl"])
def test_very_long_cells(tmp_path, name):
    texts = ["가, 나\n" * 100_000, "다"]
    assert [d.text for d in read_documents(save([{"text": text} for text in texts], tmp_path / name))] == texts


def test_quotation_marks_do_not_join_the_rows_of_a_tsv_file(tmp_path):
    documents = read(tmp_path, "a.tsv", 'id\ttext\n1\t"수출\n2\t시장\n3\t모니터 27"\n')
    assert [document.text for document in documents] == ['"수출', "시장", '모니터 27"']


def test_an_unclosed_tag_does_not_hide_the_page(tmp_path):
    assert read(tmp_path, "a.html", "<script>x()</script><nav>홈<p>반도체</p>") == [Document("홈\n반도체")]


def test_cp949_after_a_long_stretch_of_ascii(tmp_path):
    assert read(tmp_path, "a.csv", ("text\n" + "ascii\n" * 100_000 + "반도체\n").encode("cp949"))[-1].text == "반도체"


def test_encoding_and_fields_by_name(tmp_path):
    content = "Body,text,answers\nun café,x,café\n".encode("latin-1")
    options = {"encoding": "latin-1", "text_field": "body", "title_field": "text", "label_field": "answers"}
    assert read(tmp_path, "a.csv", content, **options) == [Document("un café", "x", keyphrases=["café"])]


def test_a_workbook_with_a_cover_sheet_a_title_and_a_padded_id(tmp_path):
    sheets = {
        "표지": [["설명"]],
        "1월": [["목록"], [], ["ID", "본문"], [123, "가_x000D_나"]],
        "2월": [["내용"], [2024]],
    }
    workbook = openpyxl.load_workbook(save_sheets(tmp_path / "a.xlsx", sheets))
    workbook["1월"]["A4"].number_format = "00000"
    workbook.save(tmp_path / "a.xlsx")
    assert list(read_documents(tmp_path / "a.xlsx")) == [Document("가\r나", id="00123"), Document("2024")]


def test_a_folder_of_pages(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.txt").write_bytes("반도체\r\n수출".encode("cp949"))
    (tmp_path / "b.md").write_text("---\ntitle: '제목'\n---\n# 머리\n**인공지능(AI)**은 [링크](http://a.b)\n", "utf-8")
    html = "<title>제목</title><style>p{}</style><p>반<b>도체</b> &amp;\n수출<br>시장<script>x()</script><td>전망"
    (tmp_path / "sub" / "c.HTML").write_text(html, "utf-8")
    (tmp_path / ".hidden.txt").write_text("x")
    (tmp_path / "photo.jpg").write_text("x")
    assert list(read_documents(tmp_path)) == [
        Document("반도체\r\n수출"),
        Document("머리\n인공지능(AI)은 링크", "제목"),
        Document("반도체 & 수출\n시장\n전망", "제목"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "번호,기사\n1,가\n", "no text column among '번호', '기사': name it with --text-field"),
        ("a.csv", "id,type,article\n1,photo,가\n2,text,나\n", "no text column among 'id', 'type', 'article'"),
        ("a.csv", '"id","text"\n"1","그는 "수출" 이라 했다"\n', r"a\.csv:2: a quote"),
        ("a.csv", "text\n" + "반도체 수출이 늘었다".encode().decode("cp949", "replace"), "garbled"),
        ("a.csv", "text,본문\n가,나\n", r"more than one text column \(text, 본문\).*--text-field"),
        ("a.csv", "text,tags,keywords\n가,나,다\n", "more than one label column.*--label-field"),
        ("a.csv", "id,text\n1,가\n2,나,다\n", r"a\.csv:3: 3 cells under 2 columns"),
        ("a.csv", 'id,text\n1,"가\n2,나\n', r"a\.csv:2: a quote is not closed"),
        ("a.csv", "text\n基于露天矿动态路径生成算法研究与应用\n".encode("gbk"), "--encoding"),
        ("a.csv", "text\n반도체 수출\n".encode() + b"\xff\n", r"a\.csv:3: some bytes are not valid utf-8"),
        ("a.csv", "text\n" + "반도체 수출".encode().decode("latin-1"), "garbled"),
        ("a.csv", "text\n" + "반도체 수출".encode("cp949").decode("latin-1"), "garbled"),
        ("a.csv", "text\n" + "반도체 수출".encode("cp949").decode("utf-8", "replace"), "garbled"),
        ("a.jsonl", '{"text": "가"}\n\n{"text": \n', r"a\.jsonl:3: not valid JSON"),
        ("a.jsonl", '{"text": "가"}\n{"other": 1}\n', "jsonl:2: the field 'text' is missing"),
        ("a.csv", "id,text\n1,가\n합계\n", r"a\.csv:3: the row ends before its text"),
        ("a.json", '// note\n[\n{\n"text": "가"\n}\n]', r"a\.json:1: not valid JSON"),
        ("a.jsonl", '{"text": ["가"]}\n', "holds a list"),
        ("a.json", '[\n{"text": "가"},\n{"text": "나"}', r"a\.json:3: .*not closed"),
        ("a.jsonl.gz", gzip.compress(json.dumps({"text": "가"}).encode(), mtime=0)[:-9], "cannot be read"),
        ("a.xlsx", "text\n가\n", "not a readable workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as plain .xlsx"),
        ("a.parquet", "PAR1", "not readable Parquet"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_is_named(tmp_path, name, content, message):
    with pytest.raises(KoSamrankError, match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    "value",
    [
        ["인공 지능", "C#", "1,000만 영화"],
        "인공 지능; C#; 1,000만 영화;",
        "인공 지능, C#,1,000만 영화",
        "인공 지능 | C# | 1,000만 영화",
        "#인공 지능 #C# #1,000만 영화",
        "#인공 지능, #C#, #1,000만 영화",
        "['인공 지능', 'C#', '1,000만 영화']",
    ],
)
def test_labels_as_companies_keep_them(value):
    assert split_labels(value) == ("인공 지능", "C#", "1,000만 영화")


def test_hashtags_without_spaces_and_missing_labels():
    assert split_labels("#반도체#수출") == split_labels("반도체 #수출") == ("반도체", "수출")
    assert split_labels(None) == split_labels(float("nan")) == split_labels(" ") == ()
