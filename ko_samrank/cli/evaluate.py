"""ko-samrank evaluate"""

import json
import sys
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Option

from ko_samrank.cli import models, options
from ko_samrank.errors import KoSamrankError
from ko_samrank.extractor import check_list_options
from ko_samrank.formats.reading import read_documents
from ko_samrank.tuning import evaluation


def evaluate(
    labelled: Annotated[str, Argument(help="A file of documents with their keyphrases or summaries.")],
    as_json: options.AsJson = False,
    stemmed_labels: Annotated[bool, Option("--stemmed-labels", help="English labels are already stems.")] = False,
    top_k: Annotated[int | None, Option(help="The most phrases for a document: 30, or all of a checkpoint's.")] = None,
    min_score: options.MinScore = 0.0,
    diversity: options.Diversity = None,
    sentences: Annotated[int, Option(help="How many key sentences are compared with a summary.")] = 3,
    summary_field: options.SummaryField = None,
    checkpoint: models.Checkpoint = None,
    *,
    setup: options.Setup,
    columns: options.Columns,
) -> None:
    """Measure precision, recall and F1 on labelled documents, and ROUGE on those with summaries."""
    check_list_options(top_k, min_score, diversity)
    documents = read_documents(labelled, summary_field=summary_field, **vars(columns))
    # One quick pass finds a broken record before the model has spent minutes on those above it.
    has_labels = has_summaries = False
    for document in documents:
        has_labels |= bool(document.keyphrases)
        has_summaries |= bool(document.summary.strip())
    if models.is_bertsum(checkpoint):
        if not has_summaries:
            raise KoSamrankError(evaluation.NO_SUMMARIES)
        load: Any = models.load_summarizer
    else:
        if not has_labels and (checkpoint or not has_summaries):
            raise KoSamrankError(evaluation.NO_LABELS)
        if not has_labels:
            print("Only ROUGE is measured.", evaluation.NO_LABELS, file=sys.stderr)
        load = models.load_extractor
    extractor = load(setup, checkpoint)
    top_k = top_k or (None if checkpoint else 30)
    result = evaluation.evaluate(
        extractor,
        documents,
        stemmed_labels=stemmed_labels,
        sentences=sentences,
        top_k=top_k,
        min_score=min_score,
        diversity=diversity,
    )
    print(json.dumps(asdict(result)) if as_json else result)
