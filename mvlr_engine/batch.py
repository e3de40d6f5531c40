"""The mvlr-batch command."""

import argparse
import json
import sys
from pathlib import Path

from mvlr_engine.model import Model
from mvlr_engine.notes import Refusal
from mvlr_engine.reading import read
from mvlr_engine.results.describe import describe


def main() -> int:
    parser = argparse.ArgumentParser()
    for flag in ("file", "--model", "--out", "--sheet", "--tables"):
        parser.add_argument(flag)
    parser.add_argument("--describe", action="store_true")
    arguments = parser.parse_args()
    try:
        data = read(arguments.file, arguments.sheet)
        tables, notes = [describe(data)], [note.text for note in data.notes]
        if not arguments.describe:
            from mvlr_engine.analysis import analyze

            analysis = analyze(data, Model.from_json(json.loads(Path(arguments.model).read_bytes())))
            for id in analysis.table_ids():
                try:
                    tables.append(analysis.table(id))
                except Refusal as refusal:
                    notes.append(str(refusal))
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    rows = {
        table.id: [
            {field.key: None if cell != cell else cell for field, cell in zip(table.fields, row, strict=True)}
            for row in zip(*(field.values.tolist() for field in table.fields), strict=True)
        ]
        for table in tables
    }
    Path(arguments.out or "/dev/stdout").write_text(json.dumps({"tables": rows, "notes": notes}), encoding="utf-8")
    return 0
