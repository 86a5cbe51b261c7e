"""Rows as Parquet, with a type for each column."""

from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from dealkit.files.drafts import Draft

BYTES_IN_A_GROUP = 16_000_000  # of rows, which wait in memory until they are written together
_MOST_CHUNKS_IN_A_GROUP = 1000
_FIGURES = ("value", "low", "high")


class ParquetFile:
    def __init__(
        self, draft: Draft, settings: Mapping[str, object], users_text: Sequence[str]
    ) -> None:
        self._draft = draft
        self._settings = settings
        self._users_text = users_text
        self._waiting: list[pa.Table] = []
        self._bytes_waiting = 0
        self._writer: parquet.ParquetWriter | None = None
        self._written = BytesIO()  # so that a writer left open never touches a discarded draft

    def append(self, rows: pd.DataFrame) -> None:
        mixed = (name for name, dtype in rows.dtypes.items() if dtype == np.dtype(object))
        types = {name: self._type_of(rows[name]) for name in mixed}
        table = pa.Table.from_pandas(
            rows.astype(types) if types else rows, preserve_index=False, nthreads=1
        )
        self._waiting.append(table)
        self._bytes_waiting += table.nbytes
        if self._bytes_waiting > BYTES_IN_A_GROUP or len(self._waiting) > _MOST_CHUNKS_IN_A_GROUP:
            self._write_group()

    def close(self) -> None:
        if self._waiting or not self._writer:
            self._write_group()
        assert self._writer
        self._writer.close()
        self._pass_on()

    def _type_of(self, column: "pd.Series[int]") -> str:
        """For a column of Python objects: a summary's, or a sheet's."""
        found = pd.api.types.infer_dtype(column)
        if column.name in _FIGURES or found == "floating":
            return "float64"
        is_gap = found == "empty" or column.isna().all()
        is_whole = column.name not in self._users_text if is_gap else found == "integer"
        return "Int64" if is_whole else "string"

    def _write_group(self) -> None:
        chunks = self._waiting or [pa.table({"deal": pa.array([], pa.int64())})]
        table = pa.concat_tables(chunks, promote_options="permissive")
        for name, value in self._settings.items():
            column = _constant(value, len(table))
            table = table.append_column(pa.field(name, column.type, nullable=False), column)
        self._writer = self._writer or _new_writer(self._written, table.schema)
        self._writer.write_table(table.cast(self._writer.schema))
        self._waiting = []
        self._bytes_waiting = 0
        self._pass_on()

    def _pass_on(self) -> None:
        self._draft.write(self._written.getvalue())
        self._written.seek(0)
        self._written.truncate()


def _constant(value: object, count: int) -> pa.Array:
    if not isinstance(value, str):
        return pa.repeat(value, count)
    text = value.encode(errors="replace").decode()
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [text], safe=False)


def _new_writer(sink: BytesIO, schema: pa.Schema) -> parquet.ParquetWriter:
    counts_up = schema.field("deal").type == pa.int64() if "deal" in schema.names else False
    # Written plain, since fastparquet misreads the delta encoding.
    rising = ["deal"] if counts_up else []
    return parquet.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        use_dictionary=[name for name in schema.names if name not in rising],
        write_page_checksum=True,
        data_page_version="1.0",  # fastparquet crashes on the later one
        write_statistics=rising,  # those of the other columns would cost time, and skip no group
        write_batch_size=1 << 14,
    )
