"""One function over a stream of essays: here, on all cores, or on a cluster, always in order."""

import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from secondreader.errors import UserError
from secondreader.translation import speaking, spoken

Item = TypeVar("Item")
Result = TypeVar("Result")
OfChunks = Callable[[list[Item]], list[Result]]
Submit = Callable[[list[Any]], Any]  # a chunk of items in, a future of `_work`'s result out

_WORTH_A_POOL = 6.0  # seconds of work; each worker takes about two to load and to meet the words
_CHUNK_SECONDS = 0.4
_LARGEST_CHUNK = 100
_CHUNKS_PER_WORKER = 3  # so that none waits while the results are being written
_CLUSTER_PATIENCE = 15  # seconds
_THREAD_COUNTS = ("OPENBLAS", "OMP", "MKL", "RAYON")

_job: tuple[OfChunks[Any, Any], str]  # in a worker: the function, and the language spoken


def map_in_order(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    total: int | None = None,
) -> Generator[Result, None, None]:
    """`function(item)` for each item, as in `map_chunks`."""
    return map_chunks(partial(_each, function), items, jobs=jobs, cluster=cluster, total=total)


def map_chunks(
    function: OfChunks[Item, Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    total: int | None = None,
) -> Generator[Result, None, None]:
    """A result for each item, from a function of some at a time. Only a few chunks are held.

    The function must be picklable, and is sent once to each worker. With `jobs` left out, workers
    are started on all cores, but only once the work has proved long enough to pay for them.
    """
    total = len(items) if isinstance(items, Sized) else total
    results = _results(function, iter(items), jobs, cluster, total)
    # On one essay's small matrices, further threads only spin.
    with threadpool_limits(1, "blas"), closing(results):
        if not (sys.stderr and sys.stderr.isatty()):
            yield from results
            return
        from tqdm import tqdm

        with tqdm(results, total=total, unit=" essays", delay=1, leave=False) as shown:
            yield from shown


def attempt(function: OfChunks[Item, Result], chunk: list[Item]) -> list[Result | UserError]:
    """With the error in place of the result for each item that the function refuses."""
    try:
        return list(function(chunk))
    except UserError as error:
        if len(chunk) == 1:
            return [UserError(str(error))]  # without its traceback, which holds the whole chunk
    half = len(chunk) // 2
    return attempt(function, chunk[:half]) + attempt(function, chunk[half:])


def _each(function: Callable[[Item], Result], chunk: list[Item]) -> list[Result]:
    return list(map(function, chunk))


def _results(
    function: OfChunks[Item, Result],
    items: Iterator[Item],
    jobs: int | None,
    cluster: str | None,
    total: int | None,
) -> Generator[Result, None, None]:
    if not cluster:
        workers = min(jobs or _cores(), total or sys.maxsize)
        if (workers == 1 or not jobs) and (yield from _alone(function, items, total, workers > 1)):
            return
    job = pickle.dumps((function, spoken()), pickle.HIGHEST_PROTOCOL)
    with _on_cluster(job, cluster) if cluster else _in_pool(job, workers) as (submit, workers):
        yield from _spread(submit, items, workers)


def _cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return min(len(usable) or os.cpu_count() or 1, 61)  # Windows can wait for no more


def _alone(
    function: OfChunks[Item, Result], items: Iterator[Item], total: int | None, may_spread: bool
) -> Generator[Result, None, bool]:
    """Work in this process until a pool would be quicker. Returns whether all is done."""
    size, done, spent = 1, 0, 0.0
    while chunk := list(islice(items, size)):
        results, seconds = _work((function, spoken()), chunk)
        spent += seconds if done else 0  # the first also loads the packs
        done, size = done + len(chunk), _next_size(size, seconds / len(chunk))
        yield from results
        if may_spread and spent > _WORTH_A_POOL / 4:
            left = seconds / len(chunk) * (total - done) if total else spent
            if left > _WORTH_A_POOL:
                return False
    return True


def _next_size(size: int, seconds_each: float) -> int:
    return max(1, min(int(_CHUNK_SECONDS / max(seconds_each, 1e-9)), 4 * size, _LARGEST_CHUNK))


def _spread(submit: Submit, items: Iterator[Any], workers: int) -> Iterator[Any]:
    pending: deque[Any] = deque()
    size = 1
    while True:
        while len(pending) < workers * _CHUNKS_PER_WORKER and (chunk := list(islice(items, size))):
            pending.append(submit(chunk))
        if not pending:
            return
        results, seconds = pending.popleft().result()
        size = _next_size(len(results), seconds / len(results))
        yield from results


def _work(job: tuple[OfChunks[Any, Any], str], chunk: list[Any]) -> tuple[list[Any], float]:
    function, language = job
    started = time.perf_counter()
    with speaking(language):
        return function(chunk), time.perf_counter() - started


@contextmanager
def _in_pool(job: bytes, workers: int) -> Iterator[tuple[Submit, int]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawning is all that Windows has, and forking is not safe beside threads.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (job,))

    def submit(chunk: list[Any]) -> Any:
        with _interrupts_held():  # workers start here, and must not inherit a way to be interrupted
            return pool.submit(_work_in_pool, chunk)

    try:
        yield submit, workers
    except BrokenProcessPool:
        raise UserError(
            "A worker process died, perhaps for lack of memory. Try again with fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(job: bytes) -> None:
    global _job
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides how a run ends
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in _THREAD_COUNTS})
    threadpool_limits(1)  # for libraries that are loaded already
    _job = pickle.loads(job)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work_in_pool(chunk: list[Any]) -> tuple[list[Any], float]:
    return _work(_job, chunk)


@contextmanager
def _on_cluster(job: bytes, address: str) -> Iterator[tuple[Submit, int]]:
    try:
        import distributed
    except ImportError:
        raise UserError("--cluster needs Dask: pip install 'secondreader[cluster]'.") from None
    try:
        client = distributed.Client(address, timeout=_CLUSTER_PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise UserError(f"No Dask scheduler answers at {address}.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_PATIENCE)
        except TimeoutError:
            raise UserError(f"The Dask scheduler at {address} has no workers.") from None
        # As a task and not as scattered data, the job can be made again if its worker is lost.
        held = client.submit(pickle.loads, job, pure=False)
        try:
            yield partial(_submit_to_cluster, client, held), sum(client.nthreads().values())
        except distributed.KilledWorker:
            raise UserError("The same essays killed one worker after another.") from None
        except distributed.client.FutureCancelledError:
            raise UserError(f"The Dask scheduler at {address} was lost.") from None


def _submit_to_cluster(client: Any, held: Any, chunk: list[Any]) -> Any:
    # Pickled, since Dask would look through the essays for tasks of its own, and rebuild them.
    return client.submit(_work_on_cluster, held, pickle.dumps(chunk), pure=False)


def _work_on_cluster(job: tuple[OfChunks[Any, Any], str], chunk: bytes) -> Any:
    return _work(job, pickle.loads(chunk))
