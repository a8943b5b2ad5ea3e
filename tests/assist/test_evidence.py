import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from boxtrail.assist.evidence import BATCH_BYTES, BATCH_STEPS, EvidenceCache
from support.evidence import made_up_memory, made_up_step


@pytest.fixture
def path(tmp_path):
    return tmp_path / "evidence.sqlite"


def assert_same(found, step):
    for name in ("box", "confidence", "status", "patches", "global_confidence", "update"):
        assert getattr(found, name) == getattr(step, name)
    assert type(found.trace) is type(step.trace)
    parts = [(found.candidates, step.candidates), *zip(found.memory, step.memory, strict=True)]
    for read, written in parts + [(found.trace, step.trace)] * bool(step.trace):
        for name, value in vars(written).items():
            if value is None:
                assert getattr(read, name) is None
            else:
                np.testing.assert_allclose(getattr(read, name), value, rtol=1e-6)


@pytest.mark.parametrize(
    "step",
    [
        made_up_step("mrcnn", memory=made_up_memory(7)),
        made_up_step("mdt", memory=made_up_memory(3)),
        replace(made_up_step(), trace=None),
    ],
)
def test_a_step_comes_back_at_once_and_after_reopening(path, step):
    with closing(EvidenceCache(path)) as cache:
        cache.put(-5, 12, step)
        assert cache.get(-5, 12) is step
    with closing(EvidenceCache(path)) as cache:
        assert_same(cache.get(-5, 12), step)
        assert cache.get(5, 12) is None
        assert cache.get(-5, 13) is None


def test_a_frame_stepped_again_leaves_the_other_frames_memory_alone(path):
    first, second = (made_up_step(memory=made_up_memory(4, seed)) for seed in (1, 2))
    with closing(EvidenceCache(path)) as cache:
        cache.put(1, 0, first)
        cache.put(1, 1, first)
        cache.flush()
        cache.put(1, 0, second)
        cache.flush()
        assert_same(cache.get(1, 0), second)
        assert_same(cache.get(1, 1), first)


def test_the_oldest_go_first_and_the_rest_stay_whole(path):
    step, cap, count = made_up_step(memory=made_up_memory(20)), 2 << 20, 12 * BATCH_STEPS
    with closing(EvidenceCache(path, cap)) as cache:
        for frame in range(count):
            cache.put(1, frame, step)
        kept = [frame for frame in range(count) if cache.get(1, frame)]
        assert kept == list(range(kept[0], count))
        assert 0 < kept[0] < count - BATCH_STEPS
        assert_same(cache.get(1, kept[0]), step)
    assert path.stat().st_size <= cap


def test_bulky_steps_do_not_pile_up_in_memory(path):
    step = made_up_step("mdt", count=BATCH_BYTES // 200)
    with closing(EvidenceCache(path)) as cache:
        for frame in range(3):
            cache.put(1, frame, step)
        assert cache.get(1, 0) is not step
        assert_same(cache.get(1, 0), step)


def test_a_step_larger_than_the_cap_is_not_kept(path):
    with closing(EvidenceCache(path, 1 << 20)) as cache:
        cache.put(1, 0, made_up_step("mdt", count=30_000))
        cache.flush()
        assert cache.get(1, 0) is None
    assert path.stat().st_size <= 1 << 20


def test_a_damaged_file_is_replaced(path):
    path.write_bytes(b"not a database" * 100)
    with closing(EvidenceCache(path)) as cache:
        assert cache.get(1, 0) is None
        cache.put(1, 0, made_up_step())
        cache.flush()
        assert_same(cache.get(1, 0), made_up_step())
    assert not path.exists() or b"not a database" not in path.read_bytes()


@pytest.mark.parametrize("damage", ["facts = '{'", "facts = '{}'", "arrays = x'00'"])
def test_a_damaged_entry_counts_as_dropped(path, damage):
    with closing(EvidenceCache(path)) as cache:
        cache.put(1, 0, made_up_step())
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"UPDATE evidence SET {damage}")
    with closing(EvidenceCache(path)) as cache:
        assert cache.get(1, 0) is None


def test_it_works_where_its_folder_cannot_be_made(path):
    path.write_text("a file, not a folder")
    with closing(EvidenceCache(path / "evidence.sqlite")) as cache:
        cache.put(1, 0, made_up_step())
        cache.flush()
        assert_same(cache.get(1, 0), made_up_step())


def test_threads_share_it(path):
    def use(run):
        step = made_up_step(seed=run, memory=made_up_memory(3, run))
        for frame in range(2 * BATCH_STEPS):
            cache.put(run, frame, step)
            if frame % 8 == 0:
                assert_same(cache.get(run, frame // 2), step)

    with closing(EvidenceCache(path)) as cache, ThreadPoolExecutor(3) as pool:
        list(pool.map(use, (1, 2, 3)))
