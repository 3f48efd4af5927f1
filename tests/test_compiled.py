from numba.core.caching import CacheImpl

from samesay.compiled import kernel


def double(number):
    return 2 * number


def test_loops_are_cached():
    assert kernel(double).stats.cache_path


def test_loops_run_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert kernel(double)(2) == 4
