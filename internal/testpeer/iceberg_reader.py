"""Reads Iceberg tables with PyIceberg for the Go tests: one JSON request a line, one reply a line.

Values are printed as PostgreSQL prints them. Dates and times are printed from their stored
integers, because Python's own types stop at the years 1 and 9999.
"""

import datetime
import json
import math
import sys
import traceback
import uuid
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pyiceberg import types
from pyiceberg.manifest import DataFileContent
from pyiceberg.table import StaticTable

Texts = list[str | None]

MICROS_PER_DAY = 86_400_000_000
DAYS_PER_400_YEARS = 146_097
SPACES = " \t\n\r\v\f"


def date_and_era(days: int) -> tuple[str, str]:
    # The calendar repeats every 400 years.
    cycles, rest = divmod(days, DAYS_PER_400_YEARS)
    day = datetime.date(1970, 1, 1) + datetime.timedelta(days=rest)
    year = day.year + 400 * cycles
    if year > 0:
        return f"{year:04}-{day:%m-%d}", ""
    return f"{1 - year:04}-{day:%m-%d}", " BC"


def time_text(micros: int) -> str:
    seconds, fraction = divmod(micros, 1_000_000)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}.{fraction:06}".rstrip("0") if fraction else clock


def timestamp_text(micros: int, offset: str) -> str:
    days, time = divmod(micros, MICROS_PER_DAY)
    date, era = date_and_era(days)
    return f"{date} {time_text(time)}{offset}{era}"


def float_text(shortest: str, fixed_digits: int) -> str:
    number = Decimal(shortest).normalize()
    if math.isnan(number) or number.is_infinite():
        return str(number).replace("-NaN", "NaN")
    if -4 <= number.adjusted() < fixed_digits:
        return f"{number:f}"
    return f"{number.scaleb(-number.adjusted()):f}e{number.adjusted():+03}"


def list_text(items: Texts) -> str:
    def element(text: str | None) -> str:
        if text is None:
            return "NULL"
        if text.upper() in ("", "NULL") or any(c in '{},"\\' + SPACES for c in text):
            return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
        return text

    return "{" + ",".join(map(element, items)) + "}"


def struct_text(fields: Texts) -> str:
    def field(text: str | None) -> str:
        if text is None:
            return ""
        if not text or any(c in '(),"\\' + SPACES for c in text):
            return '"' + text.replace("\\", "\\\\").replace('"', '""') + '"'
        return text

    return "(" + ",".join(map(field, fields)) + ")"


def each(array: pa.Array, text: Callable[[Any], str]) -> Texts:
    return [None if value is None else text(value) for value in array.to_pylist()]


def array_texts(array: pa.Array, kind: types.IcebergType) -> Texts:
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    match kind:
        case types.ListType():
            return [
                list_text(array_texts(row.values, kind.element_type)) if row.is_valid else None
                for row in array
            ]
        case types.StructType():
            columns = [array_texts(array.field(i), f.field_type) for i, f in enumerate(kind.fields)]
            return [
                struct_text([column[row] for column in columns]) if valid else None
                for row, valid in enumerate(array.is_valid().to_pylist())
            ]
        case types.BooleanType():
            return each(array, lambda value: "t" if value else "f")
        case types.IntegerType() | types.LongType() | types.StringType():
            return each(array, str)
        case types.FloatType():
            return each(array.cast(pa.string()), lambda text: float_text(text, 6))
        case types.DoubleType():
            return each(array.cast(pa.string()), lambda text: float_text(text, 15))
        case types.DecimalType():
            return each(array, lambda value: f"{value:f}")
        case types.DateType():
            return each(array.view(pa.int32()), lambda days: "".join(date_and_era(days)))
        case types.TimeType():
            return each(array.view(pa.int64()), time_text)
        case types.TimestampType():
            return each(array.view(pa.int64()), lambda micros: timestamp_text(micros, ""))
        case types.TimestamptzType():
            return each(array.view(pa.int64()), lambda micros: timestamp_text(micros, "+00"))
        case types.UUIDType():
            return each(array, lambda value: str(uuid.UUID(bytes=value)))
        case types.BinaryType() | types.FixedType():
            return each(array, lambda value: f"\\x{value.hex()}")
        case _:
            raise TypeError(f"no text form for {kind}")


def type_name(kind: types.IcebergType) -> str:
    match kind:
        case types.ListType():
            return f"list<{type_name(kind.element_type)}>"
        case types.StructType():
            fields = (f"{f.name}: {type_name(f.field_type)}" for f in kind.fields)
            return f"struct<{', '.join(fields)}>"
        case _:
            return str(kind)


def live_files(table: StaticTable, *, data: bool) -> list[str]:
    snapshot = table.current_snapshot()
    return sorted(
        entry.data_file.file_path
        for manifest in (snapshot.manifests(table.io) if snapshot else [])
        for entry in manifest.fetch_manifest_entry(table.io, discard_deleted=True)
        if (entry.data_file.content == DataFileContent.DATA) == data
    )


def read(table: StaticTable) -> dict[str, object]:
    schema = table.schema()
    columns = [
        [text for chunk in column.chunks for text in array_texts(chunk, field.field_type)]
        for field, column in zip(schema.fields, table.scan().to_arrow().columns, strict=True)
    ]
    return {
        "Fields": [
            {
                "Name": field.name,
                "ID": field.field_id,
                "Type": type_name(field.field_type),
                "Required": field.required,
                "Doc": field.doc,
            }
            for field in schema.fields
        ],
        "IdentifierFields": [schema.find_column_name(i) for i in schema.identifier_field_ids],
        "Properties": table.properties,
        "Rows": list(zip(*columns, strict=True)),
        "Snapshots": [
            {
                "ID": snapshot.snapshot_id,
                "Operation": snapshot.summary.operation.value if snapshot.summary else None,
                "Summary": snapshot.summary.additional_properties if snapshot.summary else None,
            }
            for snapshot in sorted(table.snapshots(), key=lambda s: s.sequence_number or 0)
        ],
        "DataFiles": live_files(table, data=True),
        "DeleteFiles": live_files(table, data=False),
    }


def first_difference(actual: pa.Table, expected: pa.Table) -> str:
    if actual.num_rows != expected.num_rows:
        return f"the table has {actual.num_rows} rows and the file {expected.num_rows}"
    keys = [(name, "ascending") for name in actual.column_names]
    actual_order = pc.sort_indices(actual, sort_keys=keys)
    expected_order = pc.sort_indices(expected, sort_keys=keys)
    for name in actual.column_names:
        ours, theirs = actual[name].take(actual_order), expected[name].take(expected_order)
        if not ours.equals(theirs):
            a, b = next((a, b) for a, b in zip(ours, theirs, strict=True) if not a.equals(b))
            return f"column {name}: the table has {a} where the file has {b}"
    return ""


def compare(table: StaticTable, csv_path: str) -> dict[str, object]:
    actual = table.scan().to_arrow()
    expected = pyarrow.csv.read_csv(
        csv_path,
        read_options=pyarrow.csv.ReadOptions(column_names=actual.column_names),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=actual.schema,
            null_values=[""],
            true_values=["t"],
            false_values=["f"],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    return {"Rows": actual.num_rows, "Difference": first_difference(actual, expected)}


def answer(request: dict[str, str]) -> dict[str, object]:
    try:
        table = StaticTable.from_metadata(request["location"])
        return {"Result": compare(table, request["csv"]) if "csv" in request else read(table)}
    except Exception:
        return {"Error": traceback.format_exc()}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
