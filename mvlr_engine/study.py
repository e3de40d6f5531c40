"""All of a user's work on one sheet: how it was read, the edits, and the model."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from mvlr_engine.dataset import Dataset, Kind
from mvlr_engine.model import Model
from mvlr_engine.preparation.carry import carry_over
from mvlr_engine.preparation.edits import Edit, Rename, RenameLevels, SetKind, SetLabel, prepare, with_names_as
from mvlr_engine.preparation.follow import after, fitted_to
from mvlr_engine.reading import ImportSettings, Reading, load, load_text
from mvlr_engine.reading.settings import codes_key


@dataclass(frozen=True)
class Origin:
    """Where the data come from: a file, or pasted text."""

    path: Path | None = None
    text: str | None = None
    settings: ImportSettings = field(default_factory=ImportSettings)

    def read(self) -> Reading:
        return load_text(self.text or "", self.settings) if self.path is None else load(self.path, self.settings)


@dataclass(frozen=True, eq=False)
class Study:
    origin: Origin
    reading: Reading
    edits: tuple[Edit, ...] = ()
    model: Model = field(default_factory=Model)

    @classmethod
    def of(cls, origin: Origin) -> "Study":
        return cls(origin, origin.read())

    def prepared(self) -> Dataset:
        return prepare(self.reading.data, self.edits)

    def edited(self, *edits: Edit) -> "Study":
        """With further edits, and the model changed to follow them."""
        model = self.model
        for edit in edits:
            model = after(model, edit)
        return replace(self, edits=(*self.edits, *edits), model=model)

    def on_new_data(self, origin: Origin) -> tuple["Study", list[str]]:
        """The same analysis of another sheet or reading, and a sentence for each part that no longer applies."""
        return self._on(origin, origin.read())

    def _on(self, origin: Origin, reading: Reading) -> tuple["Study", list[str]]:
        reading = replace(reading, data=with_names_as(reading.data, self.reading.data.names))
        edits, data, lost_edits = carry_over(self.edits, self.reading.data, reading.data)
        model, lost_roles = fitted_to(self.model, data)
        slopes = [
            f"{name} was a category and is read as numbers now, so the model gives it a slope."
            for name in self._codes_now_numbers(reading.data)
            if name in model.predictors and name not in model.categorical
        ]
        return Study(origin, reading, edits, model), lost_edits + lost_roles + slopes

    def on_new_file(self, path: Path, sheet: str | None = None) -> tuple["Study", list[str]]:
        """Next month's sheet, read with the settings of this one."""
        settings = replace(self.origin.settings, sheet=sheet or self.origin.settings.sheet)
        return self._on(*self._read_alike(path, settings))

    def rows_to_predict(self, path: Path) -> Dataset:
        """Another file, with the same missing-value codes, and its columns and levels renamed as these were."""
        _, reading = self._read_alike(path, ImportSettings(missing_codes=self.origin.settings.missing_codes))
        data = with_names_as(reading.data, self.reading.data.names)
        renamings = [edit for edit in self.edits if isinstance(edit, Rename | RenameLevels | SetKind | SetLabel)]
        return carry_over(renamings, data, data)[1]

    def _read_alike(self, path: Path, settings: ImportSettings) -> tuple[Origin, Reading]:
        """What another file leaves open, these data settle: the decimal mark, the date order and which are codes."""
        reading = load(path, settings)
        codes = tuple(map(codes_key, self._codes_now_numbers(reading.data)))
        settled = {name: getattr(self.reading.found, name) for name in reading.guessed}
        changes = {name: value for name, value in settled.items() if value not in (None, getattr(reading.found, name))}
        if codes or changes:
            settings = replace(settings, keep=settings.keep + codes, **changes)
            reading = load(path, settings)
        return Origin(path, None, settings), reading

    def _codes_now_numbers(self, new: Dataset) -> list[str]:
        """By their names in `new`, the columns of numbers that were categories here."""
        retyped = {edit.column for edit in self.edits if isinstance(edit, SetKind)}
        codes = {column.name for column in self.reading.data if column.kind is Kind.CATEGORY} - retyped
        pairs = zip(new, with_names_as(new, self.reading.data.names).names, strict=True)
        return [column.name for column, name in pairs if name in codes and column.kind is Kind.NUMBER]
