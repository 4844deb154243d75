"""ko-samrank explain"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from ko_samrank.cli import one_document, options
from ko_samrank.extractor import Extractor, check_list_options
from ko_samrank.formats.atomic import check_outputs, write_text


def explain(
    output: Annotated[Path, Option("--output", "-o", help="The HTML page to write.")],
    file: one_document.File = None,
    text: one_document.Text = None,
    title: one_document.Title = "",
    top_k: options.TopK = 10,
    min_score: options.MinScore = 0.0,
    diversity: options.Diversity = None,
    encoding: options.Encoding = None,
    *,
    setup: options.Setup,
) -> None:
    """Write a page that shows why a document gets its keyphrases."""
    check_list_options(top_k, min_score, diversity)
    check_outputs([output], [*([Path(file)] if file else []), *setup.files])
    document = one_document.read_document(file, text, title, encoding)
    extractor = Extractor(**setup.keywords())
    explanation = extractor.explain(document.text, title, top_k=top_k, min_score=min_score, diversity=diversity)
    write_text(output, explanation.to_html())
    print(f"Wrote {output}.", file=sys.stderr)
