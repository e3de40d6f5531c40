"""Writes a synthetic file in each format that MvLR reads, for the standalone app to open."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlsxwriter

from mvlr_engine.reading import FILE_PATTERNS
from tests.engine.reading.binary_workbooks import open_document, xls, xlsb
from tests.samples import synthetic

SMALL = pd.DataFrame({"MASS": [1.5, 2.25, 4.0], "SITE": ["north", "south", "north"]})
ROWS = [list(SMALL), *SMALL.to_numpy().tolist()]
PHRASES = {
    "cp1252": "§ 5 at 20 °C",  # signs that Windows' European code pages agree on
    "utf-8": "北の工場",
    "utf-16-le": "Μέση θερμοκρασία",
}


def xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)


def by_readstat(write, **options):
    def save(path):
        plain = path.parent.parent.with_name("plain")  # on Windows it writes only to ASCII paths
        write(SMALL, plain, **options)
        plain.replace(path)

    return save


WRITERS = {
    "csv": partial(SMALL.to_csv, index=False),
    **dict.fromkeys(("tsv", "tab", "txt"), partial(SMALL.to_csv, index=False, sep="\t")),
    **dict.fromkeys(("dat", "prn"), partial(SMALL.to_string, index=False)),
    **dict.fromkeys(("xlsx", "xlsm"), xlsx),
    "xls": partial(xls, rows=ROWS),
    "xlsb": partial(xlsb, rows=ROWS),
    "ods": partial(open_document, rows=ROWS),
    "sav": by_readstat(pyreadstat.write_sav),
    "zsav": by_readstat(pyreadstat.write_sav, compress=True),
    "por": by_readstat(pyreadstat.write_por),
    "dta": by_readstat(pyreadstat.write_dta),
    "sas7bdat": by_readstat(pyreadstat.write_sas7bdat),
    "xpt": by_readstat(pyreadstat.write_xport),
    "parquet": SMALL.to_parquet,
}


def plant(seed=0):
    """Columns for every method: times, groups, blanks, a spectrum and a wild value."""
    frame = synthetic(72, seed).assign(t=np.arange(72) + 72 * seed, batch=[f"b{row // 6}" for row in range(72)])
    frame.loc[11, "y1"] += 12
    frame.loc[20, "y2"] = np.nan
    bands = {f"{1100 + 10 * i} nm": frame.a * np.sin(i / 4) + frame.b * np.cos(i / 7) for i in range(52)}
    frame = frame.join(pd.DataFrame(bands) + np.random.default_rng(seed).normal(0, 0.1, (72, 52)))
    return frame.assign(patchy=frame.a.mask(frame.t % 9 == 4), dose=frame.t % 4)


def write_all(folder):
    (formats := folder / "formats").mkdir(parents=True)
    for ending in (pattern.removeprefix("*.") for pattern in FILE_PATTERNS):
        WRITERS[ending](formats / f"small.{ending}")
    for packing in ("brotli", "gzip", "lz4", "zstd"):
        SMALL.to_parquet(formats / f"{packing}.parquet", compression=packing)
    for encoding, phrase in PHRASES.items():
        SMALL.assign(note=phrase).to_csv(formats / f"{encoding}.csv", index=False, encoding=encoding)
    (folder / "phrases.txt").write_text("\n".join(PHRASES.values()), encoding="utf-8")
    noon = pd.date_range("2024-07-01 12:00", periods=3, tz="Europe/Athens")
    SMALL.assign(when=noon).to_parquet(formats / "zoned.parquet")
    plant().to_csv(folder / "plant.csv", index=False)
    plant(1).to_csv(folder / "next.csv", index=False)
    pd.concat([synthetic(100)] * 2500).to_csv(folder / "large.csv", index=False)


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
