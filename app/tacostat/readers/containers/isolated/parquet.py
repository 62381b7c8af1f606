"""The columns of a Parquet file, by Arrow's Rust library. Doubles come as bytes, texts as names and codes."""

import io
from typing import Any

import numpy as np
from arro3.core import DataType, dictionary_dictionary, dictionary_indices
from arro3.io import read_parquet


def parse(data: bytes, max_cells: int) -> tuple[str, Any]:
    reader = read_parquet(io.BytesIO(data), batch_size=65_536)
    columns: dict[str, list[Any]] = {name: [] for name in reader.schema.names}
    for batch in reader:
        max_cells -= batch.num_rows * batch.num_columns
        if max_cells < 0:
            return "cells", None
        for name, array in zip(reader.schema.names, batch.columns, strict=True):
            columns[name].append(_values(array))
    return "columns", columns


def _values(array: Any) -> Any:
    if DataType.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    if DataType.is_numeric(array.type):
        array = array.cast(DataType.float64())
        return array.to_pylist() if array.null_count else np.asarray(array).tobytes()
    if DataType.is_temporal(array.type):
        array = array.cast(DataType.string())
    is_text = DataType.is_string(array.type) or DataType.is_large_string(array.type)
    if not is_text or array.null_count:
        return list(map(_plain, array.to_pylist()))
    coded = array.cast(DataType.dictionary(DataType.int32(), array.type))
    return dictionary_dictionary(coded).to_pylist(), np.asarray(dictionary_indices(coded)).tobytes()


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        is_map = value and isinstance(value[0], tuple)
        return _plain(dict(value)) if is_map else [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value[:200].decode(errors="replace")
    return value if value is None or isinstance(value, str | int | float) else str(value)
