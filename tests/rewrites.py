"""A workbook or a CSV that another program keeps rewriting, and some work to do on it."""

import numpy as np
import pandas as pd

from mvlr_engine.dataset import Kind
from mvlr_engine.model import Model
from mvlr_engine.preparation import edits
from tests.samples import synthetic

SHEET = "Plant"


def sheet_with_twins(seed):
    """Rows 2 and 3 are the same, and so are 7 and 30. On odd seeds the values are few, as in a questionnaire."""
    frame = synthetic(60, seed)
    frame = (frame.select_dtypes(float) / 3).round().join(frame[["g", "h"]]) if seed % 2 else frame
    return frame.iloc[[{3: 2, 30: 7}.get(row, row) for row in range(60)]].reset_index(drop=True)


def some_work(random):
    """Edits of every kind, and a model that leans on them."""
    picked = np.sort(random.choice(np.arange(8, 60), 5, replace=False))
    steps = (
        edits.ExcludeRows(np.array([random.choice([2, 3]), random.choice([7, 30])]), "entered twice"),
        edits.Rename("a", "dose"),
        edits.SetCell("dose", int(random.integers(60)), "2.5"),
        edits.RenameLevels("g", (("p", "plain"),)),
        edits.SetCell("g", int(random.integers(60)), "q"),
        edits.Derive("z", "standardise", "b"),
        edits.ExcludeRows(picked, "spill"),
        edits.IncludeRows(picked[:1]),
        edits.SetKind("y3", Kind.CATEGORY),
        edits.SetLabel("h"),
        edits.ExcludeWhere("y1", "is above", ("15",), "too high"),
    )
    terms = ["dose", "z", "g", ["dose", "g"]]
    return steps, Model(["y1", "y2"], terms, reference_levels={"g": "q"}, limits={"y2": [None, 14]}, order_by="w")


class Rewriter:
    def __init__(self, frame, path, random):
        self.original, self.path, self.random = frame, path, random
        self.restore()

    def restore(self):
        self.frame, self.others = self.original, []
        self.write()

    def write(self):
        if self.path.suffix == ".csv":
            self.frame.to_csv(self.path, index=False)
            return
        with pd.ExcelWriter(self.path, engine="xlsxwriter") as book:
            for number, other in enumerate(self.others):
                other.to_excel(book, sheet_name=f"Other {number}", index=False)
            self.frame.to_excel(book, sheet_name=SHEET, index=False)

    def rewrite(self):
        """Each change builds on those before. Some are then left half written."""
        changes = (self._insert, self._sort, self._duplicate, self._delete, self._rename, self._refill, self._add_sheet)
        self.frame = changes[self.random.integers(len(changes))]().reset_index(drop=True)
        self.write()
        if self.random.random() < 0.3:
            contents = self.path.read_bytes()
            self.path.write_bytes(contents[: self.random.integers(len(contents))])

    def _rows(self):
        return self.random.choice(len(self.frame), self.random.integers(1, len(self.frame) // 3 + 2), replace=False)

    def _column(self):
        return self.frame.columns[self.random.integers(self.frame.shape[1])]

    def _with(self, rows):
        place = self.random.integers(len(self.frame))
        return pd.concat([self.frame[:place], rows, self.frame[place:]])

    def _insert(self):
        rows = sheet_with_twins(int(self.random.integers(1000, 2000)))[self.original.columns][:5]
        return self._with(rows.set_axis(self.frame.columns, axis=1))

    def _sort(self):
        return self.frame.sort_values(self._column(), key=lambda cells: cells.astype(str))

    def _duplicate(self):
        return self._with(self.frame.iloc[self._rows()])

    def _delete(self):
        return self.frame.drop(self._rows())

    def _rename(self):
        name = self._column()
        return self.frame.rename(columns={name: name.swapcase() if self.random.random() < 0.4 else f"{name} new"})

    def _refill(self):
        cells = self.random.uniform(1, 9, len(self.frame)).round(2)
        texts = self.random.choice(["north", "south"], len(self.frame))
        return self.frame.assign(**{self._column(): cells if self.random.random() < 0.7 else texts})

    def _add_sheet(self):
        self.others.insert(0, synthetic(20, len(self.others)))
        return self.frame


def work_of(study):
    """All that the user did, in a form that can be compared."""

    def done(edits):
        return [(type(edit), {key: np.asarray(value).tolist() for key, value in vars(edit).items()}) for edit in edits]

    return [(each.name, done(each.edits), each.model) for each in study.analyses], study.name, study.waiting()
