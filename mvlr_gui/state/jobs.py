"""All threading. Engine work runs on worker threads, and its outcome is delivered on the window's."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mvlr_engine.support.blocks import single_threaded_blas
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import Cancelled, reporting_to

T = TypeVar("T")
REPORT_INTERVAL_S = 0.05
DRAWING_POLL_MS = 20


class Lane(Enum):
    """Each lane has one thread, so slow work in one never holds up another."""

    ANALYSIS = auto()
    CHECKS = auto()
    DRAWING = auto()
    FILES = auto()
    """Saves and exports, which a later request never displaces."""
    RECOVERY = auto()


ANNOUNCED = (Lane.ANALYSIS, Lane.CHECKS, Lane.FILES)
"""The lanes whose progress the user sees."""


@dataclass(eq=False)
class _Job:
    key: Hashable
    lane: Lane
    done: Callable[[Any], object]
    refused: Callable[[Refusal], object] | None
    cancelled: bool = False
    reported: float = 0.0


class Jobs(QObject):
    progressed = Signal(str, float)
    idle = Signal()
    """No lane that the user sees is busy any more."""
    refused = Signal(str)
    """A refusal that its requester does not handle."""
    _ended = Signal(object, object, object)
    _reported = Signal(object, str, float)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads = {lane: ThreadPoolExecutor(1, lane.name.lower()) for lane in Lane}
        self._live: dict[Hashable, _Job] = {}
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._reported.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        key: Hashable,
        work: Callable[[], T],
        done: Callable[[T], object],
        refused: Callable[[Refusal], object] | None = None,
        lane: Lane = Lane.ANALYSIS,
    ) -> None:
        """Run `work`, which must not touch a widget. The latest request with a key wins and cancels the one before."""
        if self._closed:
            return
        job = _Job(object() if lane is Lane.FILES else key, lane, done, refused)
        if earlier := self._live.get(job.key):
            earlier.cancelled = True
        self._live[job.key] = job
        if lane is Lane.CHECKS:
            self._submit_once_drawn(job, work)
        else:
            self._threads[lane].submit(self._run, job, work)

    def _submit_once_drawn(self, job: _Job, work: Callable[[], Any], waited: bool = False) -> None:
        """The checks would take the cores from the tables and plots, which the user looks at first."""
        if waited and not self.is_busy(Lane.ANALYSIS, Lane.DRAWING) and not job.cancelled:
            self._threads[job.lane].submit(self._run, job, work)
        elif not job.cancelled:
            QTimer.singleShot(DRAWING_POLL_MS, self, lambda: self._submit_once_drawn(job, work, waited=True))

    def cancel(self, key: Hashable) -> None:
        if job := self._live.pop(key, None):
            job.cancelled = True
            self._announce_if_idle()

    def cancel_lanes(self, *lanes: Lane) -> None:
        for job in [job for job in self._live.values() if job.lane in lanes]:
            self.cancel(job.key)

    def is_running(self, key: Hashable) -> bool:
        return key in self._live

    def is_busy(self, *lanes: Lane) -> bool:
        """Whether work is under way in the given lanes, or in any."""
        return any(job.lane in (lanes or Lane) for job in self._live.values())

    def close(self) -> None:
        """Stop all work, and let any half-written file be cleared away."""
        self._closed = True
        self.cancel_lanes(*Lane)
        for lane, thread in self._threads.items():
            thread.shutdown(wait=lane in (Lane.FILES, Lane.RECOVERY))

    def _run(self, job: _Job, work: Callable[[], Any]) -> None:
        def listen(stage: str, fraction: float) -> None:
            if job.cancelled:
                raise Cancelled
            if job.lane in ANNOUNCED and time.monotonic() - job.reported > REPORT_INTERVAL_S:
                job.reported = time.monotonic()
                self._reported.emit(job, stage, fraction)

        job.reported = time.monotonic()
        result, failure = None, None
        try:
            with reporting_to(listen), single_threaded_blas():
                result = None if job.cancelled else work()
        except BaseException as error:  # a Rust library's panic is no Exception, and must not vanish either
            failure = error
        if not job.cancelled:
            self._ended.emit(job, result, failure)

    def _report(self, job: _Job, stage: str, fraction: float) -> None:
        if self._live.get(job.key) is job:
            self.progressed.emit(stage, fraction)

    def _deliver(self, job: _Job, result: Any, failure: BaseException | None) -> None:
        if self._live.get(job.key) is not job:
            return
        del self._live[job.key]
        try:
            if failure is None:
                job.done(result)
            elif isinstance(failure, Refusal):
                self._refuse(job, failure)
            elif isinstance(failure, MemoryError):
                self._refuse(job, Refusal("This computer does not have enough free memory for that."))
            else:
                self._refuse(job, Refusal(f"An unexpected error stopped this: {failure}"))
                raise failure  # to the exception hook, which shows and logs it
        finally:
            self._announce_if_idle()

    def _refuse(self, job: _Job, refusal: Refusal) -> None:
        if job.refused:
            job.refused(refusal)
        else:
            self.refused.emit(str(refusal))

    def _announce_if_idle(self) -> None:
        if not self.is_busy(*ANNOUNCED):
            self.idle.emit()
