"""ko-samrank search"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ko_samrank.cli import options
from ko_samrank.formats.atomic import check_outputs, write_text
from ko_samrank.formats.reading import read_documents
from ko_samrank.tuning.search import search_heads


def search(
    labelled: Annotated[str, Argument(help="A file of documents with their keyphrases; 30 to 100 is usual.")],
    output: Annotated[Path, Option("--output", "-o", help="The profile to write.")],
    scorer: Annotated[str, Option(help="auto, or force head, ensemble or ranker.")] = "auto",
    max_layer: Annotated[int | None, Option(help="The deepest layer that the profile may read.")] = None,
    report: Annotated[Path | None, Option(help="Also write an HTML report.")] = None,
    *,
    setup: options.SearchSetup,
    columns: options.Columns,
) -> None:
    """Fit a profile to a domain from labelled documents."""
    inputs = [Path(labelled), *setup.files]
    check_outputs([output, report] if report else [output], inputs)
    documents = read_documents(labelled, **vars(columns))
    result = search_heads(
        documents,
        scorer=scorer,
        max_layer=max_layer,
        **setup.keywords(),
    )
    result.profile.save(output)
    if report:
        write_text(report, result.to_html())
    print(result)
    print(f"Wrote {output}{f' and {report}' if report else ''}.", file=sys.stderr)
