"""The limit on BLAS's threads holds whichever worker asks for it. Without it, large fits in the window crawl."""

from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from mvlr_engine.support.blocks import single_threaded_blas


def threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def threads_at_work():
    with single_threaded_blas():
        return min(threads(), default=1)


def test_each_of_two_living_workers_sets_the_limit_and_lifts_it():
    before = threads()
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        assert [worker.submit(threads_at_work).result() for worker in (first, second, first)] == [1, 1, 1]
    assert threads() == before
