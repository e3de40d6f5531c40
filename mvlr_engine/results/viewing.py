"""What a View means for one fit: which of its choices apply, and how an export states them."""

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.inputs import completed
from mvlr_engine.preparation.sharing.privacy import model_columns
from mvlr_engine.results.catalogue import CATALOGUE
from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.predict.predictions import setting_text
from mvlr_engine.results.summary.record import Record
from mvlr_engine.view import View


def choices_on_screen(fit: Fit, entry: AnyEntry, view: View) -> dict[str, str]:
    """Those that the user has made for this result, and that this fit still offers."""
    made = view.choices_for(entry.id)
    return {
        each.key: made[each.key] for each in entry.options if each.key in made and made[each.key] in each.choices(fit)
    }


def choices_to_export(fit: Fit, entry: AnyEntry, view: View) -> dict[str, str]:
    """Less any that would show a column which the model does not use."""
    choices = choices_on_screen(fit, entry, view)
    for key in (option.key for option in entry.options if option.of_columns and option.key in choices):
        if choices[key] in fit.data and choices[key] not in model_columns(fit.data, fit.model):
            del choices[key]
    return choices


def view_record(fit: Fit, view: View) -> Record:
    point = completed(fit, view.point) if view.point else {}
    record = [("Settings", ", ".join(f"{name} = {setting_text(fit, name, value)}" for name, value in point.items()))]
    for entry in (each for each in CATALOGUE if each.id in view.choices and each.is_for(fit)):
        shown, exported = choices_on_screen(fit, entry, view), choices_to_export(fit, entry, view)
        record += [
            ("View", f"{entry.title}. {each.label}: {exported.get(each.key, 'left out, as the model does not use it')}")
            for each in entry.options
            if each.key in shown and not (each.pages and entry.kind is Figure)
        ]
    return record
