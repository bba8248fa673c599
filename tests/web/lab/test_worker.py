import asyncio
import operator
import os
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from fistful.errors import Refusal
from fistful.rules import Rule, Strike, find_variant, hit_chance, register, registry
from fistful.web.lab.worker import Worker
from tests.lab.playing import stats
from tests.rules.in_python import in_python, swings_of
from tests.support.client import until


@pytest.fixture
async def worker():
    with closing(Worker(places=2, seconds=120)) as worker:
        yield worker


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def refusal_of(job):
    with pytest.raises(Refusal) as caught:
        await job
    return caught.value


async def test_jobs_run_at_low_priority_and_outlive_refusals_faults_and_deaths(worker):
    first = psutil.Process(await worker.run(os.getpid))
    assert first.pid != os.getpid() and (sys.platform == "win32" or first.nice() >= 10)
    assert (await refusal_of(worker.run(find_variant, "nope"))).code == "unknown_variant"
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await worker.run(divmod, 1, 0)
    assert await worker.run(os.getpid) == first.pid
    assert (await refusal_of(worker.run(os._exit, 1))).code == "lab_failed"
    assert await worker.run(divmod, 7, 2) == (3, 1)


async def test_a_job_past_the_time_limit_is_ended_and_the_next_gets_its_own_answer(worker, monkeypatch):
    process = psutil.Process(await worker.run(os.getpid))
    with monkeypatch.context() as patch:
        patch.setattr(worker, "_seconds", 0.05)
        assert "limit of 0.05 seconds" in (await refusal_of(worker.run(time.sleep, 600))).message
    await until(lambda: gone(process))
    assert await worker.run(abs, -4) == 4


async def test_closing_ends_the_job_under_way_and_those_that_wait(worker):
    process = psutil.Process(await worker.run(os.getpid))
    jobs = [asyncio.create_task(refusal_of(worker.run(time.sleep, 600))) for _ in range(2)]
    await asyncio.sleep(0)
    worker.close()
    assert [refusal.code for refusal in await asyncio.gather(*jobs)] == ["stopping", "stopping"]
    await until(lambda: gone(process))


async def test_a_registered_variant_works_or_says_why_not(worker, monkeypatch):
    monkeypatch.setattr(registry, "_VARIANTS", dict(registry._VARIANTS))
    register(in_python("twin", partial(swings_of, "classic")))
    register(in_python("nameless", lambda strike, options: swings_of("classic", strike)))
    strike = Strike(stats("bob"), stats("bob").attack(), stats("goblin"))
    assert await worker.run(hit_chance, Rule("twin"), strike) == hit_chance(Rule("classic"), strike)
    refusal = await refusal_of(worker.run(hit_chance, Rule("nameless"), strike))
    assert 'cannot import the variant "nameless"' in refusal.message


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_no_process_outlives_the_server(server, ending):
    assert server.http("/lab/attack", {})[0] == 400
    children = psutil.Process(server.process.pid).children(recursive=True)
    assert children
    assert getattr(server, ending)() in (0, None)
    await until(lambda: all(map(gone, children)))


async def test_a_watched_job_reports_on_its_way_to_the_answer(worker):
    steps = []
    # The job calls its first argument, which is the way to the listener, with the others.
    assert await worker.watch(lambda *step: steps.append(step), operator.call, 3, 7) is None
    assert steps == [(3, 7)] and await worker.run(abs, -4) == 4
