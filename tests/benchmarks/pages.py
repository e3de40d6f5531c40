"""Every topic's time to appear, and the longest stall in its first drawing, on several shapes of data."""

import time
from functools import partial

import numpy as np

from mvlr_gui.workspace import PAGES
from tests.benchmarks.common import names, numeric_frame, report
from tests.benchmarks.features import MODEL, mixed_frame
from tests.benchmarks.window import longest_stall, open_and_mark, report_stall, saved, the_user


def every_topic(folder):
    shapes = {
        "3,000 mixed rows": (mixed_frame(3_000), MODEL.responses, MODEL.terms),
        "300,000 mixed rows": (mixed_frame(300_000), MODEL.responses, MODEL.terms),
        "2,000 × 300 × 40, of 1,000 columns": (numeric_frame(2_000, 960, 40), names("y", 40), names("x", 300)),
    }
    for title, (frame, responses, terms) in shapes.items():
        _tour(title, partial(open_and_mark, saved(frame, folder / f"{frame.size}.parquet"), responses, terms))


def _tour(title, begin):
    user, taken = the_user(), {}
    stalls = {"opening and marking": longest_stall(begin)}

    def visit(name, turn):
        start = time.perf_counter()
        stalls[name] = longest_stall(turn)
        taken[name] = time.perf_counter() - start

    for page in PAGES:
        visit(page, partial(user.go, page))
        for topic, button in getattr(getattr(user.page, "topics", None), "buttons", {}).items():
            if button.isVisible() and not button.isChecked():
                visit(f"{page} › {topic}", partial(user.click, button))
    report(f"{title}: the median topic", np.median(list(taken.values())))
    report(f"    slowest: {max(taken, key=taken.get)}", max(taken.values()))
    for name in sorted(stalls, key=lambda name: -stalls[name][0])[:4]:
        report_stall(f"    stall: {name}", stalls[name])
    print(f"      {sum(clock > 0.05 for clock, _ in stalls.values())} of {len(stalls)} stall for over 50 ms.")
