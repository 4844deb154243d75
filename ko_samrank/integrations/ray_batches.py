"""A callable for Ray Data's `map_batches`."""

from typing import Any

import pyarrow as pa

from ko_samrank.batch.parts import document_or_fault, tag_documents
from ko_samrank.errors import OptionError
from ko_samrank.extractor import Extractor, check_list_options
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.parquet_writer import KEYPHRASES_TYPE
from ko_samrank.formats.records import Record, Table


class BatchTagger:
    """Adds the columns that `ko-samrank tag` adds. Pass the class to `map_batches`: the model loads once an actor.

    Other keyword arguments, such as `profile` and `model`, go to `Extractor`. Any batch format is taken, and an Arrow
    table is given back; `batch_format="pyarrow"` keeps the other columns' types exactly.
    """

    def __init__(
        self,
        *,
        text_field: str | None = None,
        title_field: str | None = None,
        output_field: str = "keyphrases",
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
        **extractor_options: Any,
    ) -> None:
        check_list_options(top_k, min_score, diversity)
        self._fields = Fields(text_field, title_field)
        self._output_fields = output_field, f"{output_field}_error"
        self._options = {"top_k": top_k, "min_score": min_score, "diversity": diversity}
        self._extractor = Extractor(**extractor_options)

    def __call__(self, batch: Any) -> Any:
        if isinstance(batch, dict):  # Arrow takes NumPy arrays of one dimension only
            batch = {name: column if column.ndim == 1 else column.tolist() for name, column in batch.items()}
        table = pa.table(batch)
        for name in self._output_fields:
            if name in table.column_names:
                raise OptionError(f"The batch already has a column {name!r}: choose another output_field.")
        fields = self._fields.resolve(Table("The batch", table.column_names, lambda: iter(())), with_labels=False)
        rows = table.select([name for name in (fields.text, fields.title) if name]).to_pylist()
        checked = [document_or_fault(Record(row, "this row"), fields) for row in rows]
        results = tag_documents(self._extractor, [document for document, _ in checked], self._options)
        phrases = pa.array([tagged.phrases for tagged in results], KEYPHRASES_TYPE)
        errors = [fault or tagged.error or None for (_, fault), tagged in zip(checked, results, strict=True)]
        phrases_field, error_field = self._output_fields
        return table.append_column(phrases_field, phrases).append_column(error_field, pa.array(errors, pa.string()))
