import contextlib
import importlib
import itertools
import os
import signal
import subprocess
import sys

import pytest

from secondreader import batch
from secondreader.batch import attempt, map_chunks, map_in_order
from secondreader.errors import UserError
from secondreader.translation import speaking

# Workers are spawned, so what they run must lie in a module that they can import.
WORK = """
import os, time
from secondreader.translation import spoken

class Model:
    loads = 0

    def __reduce__(self):
        return load, ()

    def __call__(self, item):
        time.sleep(0.002 * (item % 7))
        return item, os.getpid(), Model.loads, spoken(), os.environ.get("OPENBLAS_NUM_THREADS")

def load():
    Model.loads += 1
    return Model()

def die(item):
    return os._exit(1) if item == 5 else item
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "batch_work.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return importlib.import_module("batch_work")


def test_a_small_run_starts_no_workers_and_shows_no_progress(capsys):
    assert list(map_in_order(lambda item: (item, os.getpid()), range(3))) == [
        (item, os.getpid()) for item in range(3)
    ]
    assert capsys.readouterr() == ("", "")


def test_workers_keep_the_order_and_get_the_function_once(work, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    with speaking("sv"):
        results = list(map_in_order(work.Model(), range(200), jobs=2))
    assert [result[0] for result in results] == list(range(200))
    assert os.getpid() not in {result[1] for result in results}
    assert {result[2:] for result in results} == {(1, "sv", "1")}


def test_a_long_run_moves_to_workers_and_reads_only_a_little_ahead(work, monkeypatch):
    monkeypatch.setattr(batch, "_WORTH_A_POOL", 0.01)
    monkeypatch.setattr(batch, "_cores", lambda: 2)
    endless = itertools.count()
    with contextlib.closing(map_in_order(work.Model(), endless)) as results:
        first = list(itertools.islice(results, 100))
    assert [result[0] for result in first] == list(range(100))
    assert first[0][1] == os.getpid() != first[-1][1]
    assert next(endless) < 1000


def test_quick_items_come_in_chunks_that_grow():
    sizes = list(map_chunks(lambda chunk: [len(chunk)] * len(chunk), range(500), jobs=1))
    assert (len(sizes), sizes[0], max(sizes)) == (500, 1, batch._LARGEST_CHUNK)


def test_a_refused_item_costs_only_its_own_result():
    def halves(chunk):
        if odd := [item for item in chunk if item % 2]:
            raise UserError(f"{odd[0]} is odd.")
        return [item // 2 for item in chunk]

    found = attempt(halves, [2, 4, 5, 6, 7])
    assert list(map(str, found)) == ["1", "2", "5 is odd.", "3", "7 is odd."]


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        list(map_in_order(int, ["1", "x"], jobs=2))


def test_a_dead_worker_is_an_error_and_no_hang(work):
    with pytest.raises(UserError, match="worker process died"):
        list(map_in_order(work.die, range(20), jobs=2))


@posix
@pytest.mark.parametrize("interrupt", [True, False])
def test_no_worker_outlives_a_run_that_is_interrupted_or_killed(work, interrupt):
    script = (
        "import itertools, signal, batch_work; from secondreader.batch import map_in_order\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "try:\n"
        "    for result in map_in_order(batch_work.Model(), itertools.count(), jobs=2):\n"
        "        print(result[0], flush=True)\n"
        "except KeyboardInterrupt: pass"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT) if interrupt else run.kill()
        _output, errors = run.communicate(timeout=60)  # the pipes close with the last worker
    if interrupt:
        assert (run.returncode, errors) == (0, b"")


@posix
def test_on_a_cluster_no_essay_is_lost_or_doubled_when_a_worker_is_killed(work, tmp_path):
    distributed = pytest.importorskip("distributed")
    with contextlib.ExitStack() as stack:
        cluster = distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None
        )
        address = stack.enter_context(cluster).scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-dashboard"]
        command += ["--local-directory", str(tmp_path)]
        workers = {}
        for _ in range(2):
            worker = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(worker.kill)
            workers[worker.pid] = worker
        cluster.wait_for_workers(2, timeout=120)

        results = []
        for result in map_in_order(work.Model(), range(600), cluster=address):
            results.append(result)
            if len(results) == 200:
                workers[result[1]].kill()
    assert [result[0] for result in results] == list(range(600))
    assert {result[1] for result in results} == set(workers)
    assert results[-1][1] != results[199][1]
