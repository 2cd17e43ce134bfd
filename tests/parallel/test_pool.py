import os

import pytest

from animc.parallel.pool import ProcessPool


def double_or_crash(fatal, task, advance):
    if task == fatal:
        os._exit(7)
    advance()
    return 2 * task


@pytest.mark.slow
def test_a_crash_costs_only_its_own_task():
    steps, done, lost = [], {}, {}
    ProcessPool(2).run(
        double_or_crash, 1, range(6), lambda: steps.append(1), done.__setitem__, lost.__setitem__
    )
    assert (done, len(steps)) == ({task: 2 * task for task in (0, 2, 3, 4, 5)}, 5)
    assert list(lost) == [1] and "exit status 7" in str(lost[1])
