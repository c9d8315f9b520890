import numpy as np
import pytest

from whosehand.casework.segments import Hands, find_stretches

TWO = Hands(np.array([[0.3], [-0.3]]), noise=0.15, drift=0.1)


def windows(seed, *stretches):
    """Each stretch is a number of windows and their level."""
    levels = np.concatenate([np.tile(level, (number, 1)) for number, level in stretches])
    return levels + np.random.default_rng(seed).normal(0, 0.15, levels.shape)


def test_a_joint_lies_in_its_range():
    found = [find_stretches(windows(seed, (20, [0.2]), (12, [-0.2])), TWO) for seed in range(50)]
    assert sum([each.hand for each in path] == [0, 1] for path in found) >= 47
    assert sum(path[-1].begins[0] <= 20 <= path[-1].begins[1] for path in found) >= 45


def test_the_range_widens_as_the_hands_draw_together():
    def width(level):
        paths = (find_stretches(windows(s, (40, [level]), (40, [-level])), TWO) for s in range(20))
        return np.mean([np.ptp(path[-1].begins) for path in paths])

    assert width(0.12) > width(0.4) + 2


@pytest.mark.parametrize("level", [0.5, 0.1, 0.0])
def test_a_work_that_sits_between_two_hands_is_not_divided(level):
    assert all(len(find_stretches(windows(seed, (60, [level])), TWO)) == 1 for seed in range(20))


def test_an_insertion_by_a_third_hand_is_found():
    levels = 0.6 * np.array([[1, 0], [-0.5, 0.87], [-0.5, -0.87]])
    scores = windows(0, (15, levels[0]), (6, levels[2]), (15, levels[0]))
    path = find_stretches(scores, Hands(levels, 0.15, 0.1))
    assert [each[:3] for each in path] == [(0, 15, 0), (15, 21, 2), (21, 36, 0)]


def test_windows_that_never_vary_are_one_stretch():
    assert [each[:3] for each in find_stretches(np.full((3, 1), -0.3), TWO)] == [(0, 3, 1)]
