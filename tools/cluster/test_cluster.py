"""The cluster tool on two local workers. OREFIELD names the program."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

OREFIELD = os.path.abspath(os.environ["OREFIELD"])
TOOL = [sys.executable, str(Path(__file__).with_name("orefield_cluster.py"))]
SWEEP = ["--seeds", "0..6000", "--zone", "20", "--material", "crude", "--threads", "1"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    subprocess.run([OREFIELD, "sweep", *SWEEP, "--no-maps", "--out", out], check=True)
    return (out / "report.json").read_bytes()


@pytest.fixture
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def script(path, body):
    """A stand-in for the program that runs some shell first."""
    path.write_text(f'#!/bin/sh\ncd "{path.parent}"\n{body}\nexec "{OREFIELD}" "$@"\n')
    path.chmod(0o755)
    return path


def command(client, program, out, *flags):
    return [*TOOL, "--scheduler", client.scheduler.address, "--orefield", program, "--out", out, *flags, "--", *SWEEP]


def test_a_worker_killed_in_mid_shard_changes_nothing(client, tmp_path, expected):
    # The first shard to start tells which worker runs it, and stalls until that worker is gone.
    stall = "if mkdir first 2>/dev/null; then echo $PPID >pid.tmp; mv pid.tmp pid; "
    stall += "while kill -0 $PPID 2>/dev/null; do sleep 0.1; done; exit 1; fi"
    tool = subprocess.Popen(command(client, script(tmp_path / "program", stall), tmp_path / "out"))
    while not (tmp_path / "pid").exists():
        assert tool.poll() is None
        time.sleep(0.05)
    worker = int((tmp_path / "pid").read_text())
    assert worker in client.run(os.getpid).values()
    os.kill(worker, signal.SIGKILL)
    assert tool.wait(timeout=300) == 0
    assert (tmp_path / "out/report.json").read_bytes() == expected
    assert not list(tmp_path.glob("out.shards-*"))


def test_failures_are_retried_and_finished_shards_are_kept(client, tmp_path, expected):
    flaky = 'case "$*" in *3/4*) echo try >>tries; [ "$(wc -l <tries)" -gt 3 ] || '
    flaky += "{ sleep 2; echo broken >&2; exit 2; };; esac"
    tool = command(client, script(tmp_path / "program", flaky), tmp_path / "out", "--shards", "4", "--retries", "1")
    failed = subprocess.run(tool, capture_output=True, text=True, check=False)
    assert (failed.returncode, "shard-3-of-4 failed: broken" in failed.stderr) == (2, True)
    kept = len(list(tmp_path.glob("out.shards-*/*.db")))
    resumed = subprocess.run(tool, capture_output=True, text=True, check=True)
    assert kept > 0
    assert resumed.stderr.count("shards are done") == 4 - kept
    assert (tmp_path / "out/report.json").read_bytes() == expected
