"""Nothing that the user has done is lost or replaced unasked."""

import os
from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from mvlr_engine.project import open_project, save_project
from mvlr_engine.study import Origin, Study
from mvlr_engine.support.stamp import moment_text, stamp_of
from mvlr_gui.dialogs.rows import RowsDialog
from mvlr_gui.state.preferences import own_folder
from mvlr_gui.state.recovery import RecoveryCopy
from mvlr_gui.window import MainWindow
from tests.gui.user import User, click_cell
from tests.rewrites import Rewriter, sheet_with_twins, some_work, work_of
from tests.samples import synthetic


def exclude(user, row):
    user.go("Data")
    click_cell(user.page.sheet_topic.sheet, row, 0)
    user.click("Exclude")


def save(user, path):
    with user.naming(path):
        user.menu("File", "Save project as")
    return path


def asked(user):
    user.until(QApplication.activeModalWidget)
    box = QApplication.activeModalWidget()
    return f"{box.text()} {box.informativeText()}"


def rewrite(user, write):
    """Until the window has noticed by itself, and has read the sheet or failed to."""
    user.document.said.emit(None)
    write()
    user.until(lambda: user.message)
    user.rest()


def test_work_that_is_waiting_is_in_view_until_it_applies_again(fitted, frame, sheet):
    exclude(fitted, 80)
    before = work_of(fitted.document.study)
    rewrite(fitted, lambda: frame[:60].rename(columns={"a": "dose"}).to_csv(sheet, index=False))
    fitted.click("Dismiss")
    assert fitted.window.waiting.text.text().startswith("2 parts of your work")
    fitted.click("What is waiting?")
    listing = fitted.window.findChild(RowsDialog)
    assert "waiting for a" in listing.findChild(QLabel).text()
    listing.close()
    fitted.click("Forget")
    assert not fitted.window.waiting.isVisible()
    fitted.click("Undo")
    rewrite(fitted, lambda: frame.to_csv(sheet, index=False))
    assert work_of(fitted.document.study) == before
    assert not fitted.window.waiting.isVisible()


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(12))
def test_an_open_sheet_rewritten_at_random_and_restored_leaves_the_work_as_it_began(user, tmp_path, seed):
    random = np.random.default_rng(seed)
    sheet = Rewriter(sheet_with_twins(seed), tmp_path / ("plant.csv" if seed % 3 else "plant.xlsx"), random)
    steps, model = some_work(random)
    user.open(sheet.path)
    for edit in steps:
        user.document.edit(edit)
    user.document.set_model("Mark", model)
    user.rest()
    user.go("Summary")
    work, grid = work_of(user.document.study), user.table("coefficient_grid")
    for _ in range(6):
        rewrite(user, sheet.rewrite)
        user.go(random.choice(["Data", "Summary", "Residuals", "Predict"]))
    rewrite(user, sheet.restore)
    user.go("Summary")
    assert work_of(user.document.study) == work
    assert user.table("coefficient_grid").equals(grid)


def test_a_second_window_asks_before_it_saves_over_the_first(fitted, tmp_path):
    path, other = save(fitted, tmp_path / "work.mvlr"), User()
    other.open(path)
    exclude(other, 3)
    other.press("Ctrl+S")
    os.utime(path, (1e9, 1e9))
    fitted.mark(X=["w"])
    fitted.press("Ctrl+S")
    assert moment_text(datetime.fromtimestamp(1e9)) in asked(fitted)
    assert moment_text(fitted.document.step.made) in asked(fitted)
    fitted.click("Cancel")
    assert len(open_project(path).edits) == 1
    fitted.press("Ctrl+S")
    fitted.click("Replace")
    assert "w" in open_project(path).model.predictors
    fitted.mark(X=["h"])
    fitted.press("Ctrl+S")
    assert not fitted.window.isWindowModified()


@pytest.mark.parametrize("saved_since", [False, True])
def test_an_old_recovery_copy_asks_before_it_saves_over_newer_work(fitted, sheet, tmp_path, saved_since):
    path = save(fitted, tmp_path / "work.mvlr")
    exclude(fitted, 3)
    copy = RecoveryCopy(own_folder() / "recovery" / "crashed")
    copy.write(fitted.document.step, "work")
    copy.release()
    os.utime(copy.folder / "state.json", (1e9, 1e9))
    if saved_since:
        exclude(fitted, 4)
        fitted.press("Ctrl+S")
    later = User()
    later.window.offer_recovery()
    later.rest()
    later.click("Restore")
    assert later.document.study.origin.path == sheet
    later.press("Ctrl+S")
    if saved_since:
        assert moment_text(datetime.fromtimestamp(1e9)) in asked(later)
        assert moment_text(stamp_of(path).written) in asked(later)
        later.click("Cancel")
    assert len(open_project(path).edits) == 1 + saved_since


@pytest.mark.parametrize("has_changed", [False, True])
def test_an_import_setting_asks_before_it_brings_in_a_changed_sheet(user, frame, sheet, tmp_path, has_changed):
    save_project(Study.of(Origin(sheet)), tmp_path / "work.mvlr")
    frame[: 50 if has_changed else None].to_csv(sheet, index=False)
    user.open(tmp_path / "work.mvlr")
    user.click("Import settings")
    user.type("Missing-value codes", "-999")
    if has_changed:
        assert "no longer holds the same data" in asked(user)
        user.click("Cancel")
        assert (len(user.document.data), user.page.sheet_topic.reading.form.missing_codes.text()) == (90, "")
        user.type("Missing-value codes", "-999")
        asked(user)
        user.click("Use the file's data")
    user.until(lambda: user.document.study.origin.settings.missing_codes)
    assert len(user.document.study.reading.data) == (50 if has_changed else 90)


def test_replace_data_asks_about_the_first_project_and_undo_returns_to_it(fitted, tmp_path):
    may = save(fitted, tmp_path / "may.mvlr")
    exclude(fitted, 3)
    synthetic(50, seed=3).to_csv(tmp_path / "june.csv", index=False)
    with fitted.naming(tmp_path / "june.csv"):
        fitted.menu("File", "Replace data")
    assert "Save your work on may" in asked(fitted)
    fitted.click("Save")
    assert (len(open_project(may).edits), len(fitted.document.data), fitted.document.project_path) == (1, 50, None)
    june = save(fitted, tmp_path / "june.mvlr")
    for step, path in (("Undo", may), ("Redo", june)):
        fitted.click(step)
        assert (fitted.document.project_path, fitted.window.isWindowModified()) == (path, False)
    fitted.press("Ctrl+W")
    assert not MainWindow.open_windows


@pytest.mark.parametrize("name", ["plant v1.2", "mywork", "mywork.mvlr"])
def test_a_project_gets_its_ending(fitted, tmp_path, name):
    save(fitted, tmp_path / name)
    assert [path.name for path in tmp_path.glob("*.mvlr")] == [name.removesuffix(".mvlr") + ".mvlr"]


@pytest.mark.parametrize("answer", ["Cancel", "Replace"])
def test_overwriting_is_confirmed_on_the_name_with_its_ending(fitted, tmp_path, answer):
    def reply():
        if isinstance(QApplication.activeModalWidget(), QMessageBox):
            fitted.click(answer, wait=False)

    (tmp_path / "plant v1.2.xlsx").write_text("earlier")
    timer = QTimer(interval=5)
    timer.timeout.connect(reply)
    timer.start()
    with fitted.naming(tmp_path / "plant v1.2"):
        fitted.menu("Export", "All tables to Excel")
    timer.stop()
    assert ((tmp_path / "plant v1.2.xlsx").read_bytes() == b"earlier") == (answer == "Cancel")


def test_a_project_opens_whatever_its_name(user, sheet, tmp_path):
    save_project(Study.of(Origin(sheet)), tmp_path / "plant v1.2")
    user.open(tmp_path / "plant v1.2")
    assert user.document.project_path == tmp_path / "plant v1.2"


def test_a_project_far_from_its_sheet_finds_it_on_the_computer_that_saved_it(fitted, sheet, tmp_path):
    (tmp_path / "far").mkdir()
    path, other = save(fitted, tmp_path / "far" / "work.mvlr"), User()
    other.open(path)
    assert other.document.study.origin.path == sheet
    other.open((tmp_path / "far").rename(tmp_path / "moved") / "work.mvlr")
    assert other.document.study.origin.path == sheet


def test_a_sheet_that_is_not_found_can_be_pointed_out(user, sheet, tmp_path):
    (tmp_path / "far").mkdir()
    save_project(Study.of(Origin(sheet)), tmp_path / "far" / "work.mvlr")
    user.open(tmp_path / "far" / "work.mvlr")
    user.press("F5")
    with user.naming(sheet):
        user.click("Find it…")
    assert (user.document.study.origin.path, user.document.project_path.name) == (sheet, "work.mvlr")


def test_a_copy_to_share_has_only_the_models_columns_and_never_replaces_the_project(fitted, tmp_path):
    whole = save(fitted, tmp_path / "work.mvlr")
    for path in (tmp_path / "shared.mvlr", whole):
        with fitted.naming(path):
            fitted.menu("File", "Save a copy without unused")
    assert open_project(tmp_path / "shared.mvlr").reading.data.names == ["a", "b", "g", "y1", "y2", "y3"]
    assert (len(open_project(whole).reading.data.names), fitted.document.project_path) == (8, whole)
