"""Tables in files that are not text: workbooks, Parquet and Feather, Stata and SPSS. The suffix picks the reader."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rcpc_logic.formats.files import PathLike
from rcpc_logic.formats.tables import text
from rcpc_logic.formats.tables.frames import table_oracle
from rcpc_logic.formats.tables.options import TableOptions
from rcpc_logic.formats.tables.problems import Problem, asking_once
from rcpc_logic.formats.tables.sources import labelled
from rcpc_logic.model.constants import MAX_LEVELS
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.names import joined, quote
from rcpc_logic.stats.sample import Sample


def load(path: PathLike, keywords: Mapping[str, Any], screened: bool) -> Sample:
    options, content = TableOptions.of(keywords), _content(path, Path(path).suffix.lower())
    if isinstance(content, dict):
        return asking_once(partial(_from_workbook, content, screened=screened), options)
    options.refuse_sheet()
    return asking_once(partial(table_oracle, *labelled(content, None), screened=screened), options)


def _content(path: PathLike, suffix: str) -> Any:
    """A data frame, or a workbook's sheets by name."""
    import pandas

    try:
        with open(path, "rb") as file:  # so that pandas takes no name for an address to fetch
            if suffix in (".parquet", ".pq"):
                return _parquet(file)
            if suffix in (".feather", ".arrow"):
                return pandas.read_feather(file)
            if suffix in (".dta", ".sav", ".zsav"):
                import pyreadstat

                read = pyreadstat.read_dta if suffix == ".dta" else pyreadstat.read_sav
                return _with_categories(*read(file))
            return pandas.read_excel(file, None, header=None, dtype=object, na_filter=False, engine="calamine")
    except ImportError:
        raise InputError(f"reading a {suffix} file needs: pip install 'rcpc-logic[files]'") from None
    except MemoryError:
        raise
    except Exception as error:  # each library has its own kinds of error for a damaged file
        raise InputError(f"cannot read it as a {suffix} file: {getattr(error, 'strerror', None) or error}") from None


def _parquet(file: Any) -> Any:
    """pandas notes which columns of numbers were categories, but does not restore them."""
    from pyarrow import parquet  # type: ignore[import-untyped]

    table = parquet.read_table(file)
    frame, notes = table.to_pandas(), (table.schema.pandas_metadata or {}).get("columns", ())
    unordered = [c["name"] for c in notes if c["pandas_type"] == "categorical" and not c["metadata"]["ordered"]]
    return frame.astype({name: "category" for name in unordered if name in frame})


def _with_categories(frame: Any, about: Any) -> Any:
    """Codes are categories if they are declared nominal, or all have labels and no other measure is declared.

    The reader has already emptied the cells whose codes are declared missing.
    """
    for name, column in frame.items():
        measure, codes = about.variable_measure.get(name), set(column.dropna())
        if column.dtype.kind in "iuf" and codes and measure not in ("ordinal", "scale"):
            nominal = measure == "nominal" and len(codes) <= MAX_LEVELS and all(code % 1 == 0 for code in codes)
            if nominal or codes <= about.variable_value_labels.get(name, {}).keys():
                frame[name] = column.convert_dtypes().astype("category")
    return frame


def _from_workbook(sheets: Mapping[str, Any], options: TableOptions, screened: bool) -> Sample:
    """A sheet goes the way of a text file, since it has the same titles, blank rows and totals."""
    name = options.sheet
    if name is None:
        by_size = sorted(sheets, key=lambda name: -sheets[name].size)
        tables = [name for name in by_size if min(sheets[name].shape) > 1]
        name = (tables or by_size)[0]
        if len(tables) > 1:
            raise Problem(
                f"the sheets {joined(tables)} each hold a table; choose one with --sheet. The largest is {quote(name)}",
                sheet=name,
            )
    if name not in sheets:
        raise not_among("sheet", name, sheets)
    cells = sheets[name].to_csv(sep="\t", header=False, index=False, lineterminator="\n")
    return text.parse(cells, replace(options, sheet=name if len(sheets) > 1 else options.sheet), screened, typed=True)
