"""Files that a program writes under the runtime's lock."""

import fcntl
import subprocess
import time

from support.command import PROFVET, not_on_windows, profvet, write

pytestmark = not_on_windows("these locks are POSIX's; api/files_windows takes those of Windows")


def test_a_reader_waits_for_the_writer():
    with write("pool", "").open("w") as pool:
        fcntl.lockf(pool, fcntl.LOCK_EX)
        pool.write("f\n1\n1\n4")
        pool.flush()
        reader = subprocess.Popen([PROFVET, "merge", "--text", "pool"], stdout=subprocess.PIPE, text=True)
        time.sleep(0.5)
        pool.write("2\n")
    assert "\n42\n" in reader.communicate()[0]


def test_readers_do_not_wait_for_each_other():
    with write("pool", "f\n1\n1\n4\n").open() as pool:
        fcntl.lockf(pool, fcntl.LOCK_SH)
        profvet("check", "pool")


def test_a_lock_that_is_kept_makes_a_bad_input():
    with write("pool", "f\n1\n1\n4\n").open("a") as pool:
        fcntl.lockf(pool, fcntl.LOCK_EX)
        done = profvet("merge", "--text", "pool", write("other", "f\n1\n1\n7\n"), "--max-bad", "1")
    assert "pool: warning[io]: another process has kept the file locked" in done.stderr
    assert "\n7\n" in done.stdout
