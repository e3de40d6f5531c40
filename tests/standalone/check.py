"""The check that each standalone build runs inside itself, since trimming breaks things silently.

It walks the product's own lists, and fails on a member that it has no example of. It may import only what the app has.
"""

import json
import os
import sys
import time
import traceback
from pathlib import Path


class ImportWitness:
    """Asked last, so it sees each module that nothing else could find, even if the importer hides the failure."""

    def __init__(self):
        self.absent = set()

    def find_spec(self, name, path=None, target=None):
        self.absent.add(name)


def main():
    folder = Path(sys.argv[1])
    plan = json.loads((folder / "plan.json").read_bytes())
    os.environ["MVLR_HOME"] = str(folder / "home")
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "xcb" if os.environ.get("DISPLAY") else "offscreen"
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    sys.meta_path.append(witness := ImportWitness())
    failures = []

    def fail(kind, error, trace):
        failures.append(error)
        traceback.print_exception(error, file=sys.stdout)

    def every_import(folder):
        for statement in plan["imports"]:
            exec(statement, {})

    def nothing_trimmed_was_wanted(folder):
        assert not (wanted := witness.absent & set(plan["trimmed"])), f"trimming.py removes {wanted}"

    sys.excepthook = fail  # the window's own failures arrive here
    import engine_steps
    import window_steps

    application = window_steps.start_application()
    for step in (every_import, *engine_steps.STEPS, *window_steps.STEPS, nothing_trimmed_was_wanted):
        start, before = time.monotonic(), len(failures)
        try:
            step(folder)
        except Exception:
            fail(*sys.exc_info())
        verdict = "ok" if len(failures) == before else "FAILED"
        print(f"{step.__name__.replace('_', ' ')}: {verdict}, {time.monotonic() - start:.0f} s")
    application.quit()
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
