import numpy as np

from boxtrail.results import Thumbnail
from boxtrail.trackers.memory import Memory, Samples


def samples(frame, shade=0):
    look = Thumbnail(np.full((32, 32, 3), shade, np.uint8), frame, True, False)
    return Samples(frame, np.zeros(100), np.zeros(400), (look,))


EACH = samples(0).nbytes


def frames(group):
    return [one.frame for one in group]


def test_the_trackers_samples_never_displace_the_users():
    memory = Memory(10 * EACH).with_users(samples(0))
    for frame in range(1, 200):
        memory = memory.with_own(samples(frame))
        assert memory.nbytes <= memory.budget
    assert frames(memory.users) == [0]
    assert frames(memory.own) == list(range(191, 200))


def test_an_unusual_old_look_outlives_newer_ones():
    memory = Memory(10 * EACH).with_own(samples(0, shade=200))
    for frame in range(1, 50):
        memory = memory.with_own(samples(frame))
    assert frames(memory.own)[0] == 0


def test_too_many_of_the_users_thin_to_a_varied_set():
    memory = Memory(6 * EACH)
    for frame, shade in enumerate([0, 100, 101, 200, 202, 201]):
        memory = memory.with_users(samples(frame, shade))
    assert frames(memory.users) == [0, 2, 5]


def test_a_users_box_replaces_all_else_of_its_frame():
    second = samples(4)
    memory = Memory(10 * EACH).with_users(samples(4)).with_own(samples(4)).with_users(second)
    assert memory.everything == (second,)


def test_forgetting_spares_the_users_and_earlier_copies():
    before = Memory(10 * EACH).with_users(samples(1)).with_own(samples(2)).with_own(samples(3))
    assert frames(before.forgetting({1, 2}).everything) == [1, 3]
    assert frames(before.everything) == [1, 2, 3]
