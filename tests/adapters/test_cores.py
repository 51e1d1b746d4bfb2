import multiprocessing
import os
import subprocess
import sys
from itertools import count, islice

import psutil
import pytest

from cuplog.adapters.cores import map_on_cores
from cuplog.domain.errors import CuplogError

pytestmark = pytest.mark.windows_too


def test_results_come_in_order_from_other_processes():
    done = list(map_on_cores(lambda number: (number, os.getpid()), range(20), 2))
    assert [number for number, _ in done] == list(range(20))
    assert os.getpid() not in {process for _, process in done}


def test_jobs_are_taken_only_as_they_are_needed():
    jobs = count()
    results = map_on_cores(abs, jobs, 2)
    assert list(islice(results, 3)) == [0, 1, 2]
    results.close()
    assert next(jobs) < 10


def test_an_error_in_a_job_is_raised_in_the_caller():
    with pytest.raises(ValueError, match="three"):
        list(map_on_cores(int, ["1", "three"], 2))


def test_an_error_in_making_a_job_comes_after_the_results_before_it():
    results = map_on_cores(abs, map(int, ["1", "2", "three"]), 2)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="three"):
        next(results)


def test_a_process_of_a_users_pool_does_the_work_itself():
    code, names = "list(map_on_cores(abs, [-1], 2))", {"map_on_cores": map_on_cores}
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(eval, (code, names)) == [1]


def test_a_process_that_dies_gives_a_plain_error():
    with pytest.raises(CuplogError, match="was killed"):
        list(map_on_cores(os._exit, [1], 2))


def test_nothing_is_imported_from_the_working_folder(tmp_path):
    folder, script = tmp_path / "work", tmp_path / "script.py"
    folder.mkdir()
    for module in ("loky", "random", "multiprocessing"):
        (folder / f"{module}.py").write_text("print('a stranger')", "utf-8")
    script.write_text(
        "import os\n"
        "from cuplog.adapters.cores import map_on_cores\n"
        "print(list(map_on_cores(abs, [-1], 2)), os.environ.get('PYTHONSAFEPATH'))\n",
        "utf-8",
    )
    done = subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[1] None\n", "")


def test_a_script_runs_once_and_its_processes_end_when_it_is_killed(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from cuplog.adapters.cores import map_on_cores\n"
        "print('begun', flush=True)\n"
        "for process in map_on_cores(lambda _: os.getpid(), range(9), 2):\n"
        "    print(os.getpid(), process, flush=True)\n"
        "    time.sleep(600)\n",
        "utf-8",
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as started:
        assert started.stdout.readline() == "begun\n"
        parent, worker = (psutil.Process(int(each)) for each in started.stdout.readline().split())
        parent.kill()
        # The pipe closes only when every process that shares it has ended.
        last_words = started.stdout.read()
    assert "begun" not in last_words
    assert "leaked" not in last_words
    worker.wait(30)
