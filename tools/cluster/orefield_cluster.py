"""Run an Orefield sweep's shards on a Dask cluster, and merge them.

    python orefield_cluster.py --scheduler tcp://HOST:8786 --out out -- my-world --seeds 0..100000000

Everything after `--` goes to `orefield sweep`. Each worker needs the program and the world folder at the same
paths as here. Results come back through Dask, so no shared disk is needed. Finished shards are kept in a folder
beside the output until the merge, and the same command picks up where it stopped.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from distributed import Client, LocalCluster, as_completed

# These are set here for each shard.
RESERVED_FLAGS = ("--shard", "--out", "--no-maps")
SHARDS_PER_WORKER = 4
FAILURE = 2


def run_shard(program: str, sweep_args: Sequence[str], index: int, count: int) -> bytes:
    """Sweep one shard on a worker, and return its sweep.db."""
    with tempfile.TemporaryDirectory(prefix="orefield-") as folder:
        command = [program, "sweep", *sweep_args, "--shard", f"{index}/{count}", "--no-maps", "--out", folder]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip() or f"orefield ended with code {done.returncode}")
        return (Path(folder) / "sweep.db").read_bytes()


def run_shards(client: Client, options: argparse.Namespace, files: Sequence[Path]) -> bool:
    """Fill in the shard files that are missing. Return whether all are there."""
    futures = {
        client.submit(
            run_shard, options.orefield, options.sweep_args, index, len(files), retries=options.retries, pure=False
        ): file
        for index, file in enumerate(files)
        if not file.exists()
    }
    for future in as_completed(list(futures)):
        file = futures.pop(future)
        try:
            result = future.result()
        except Exception as error:  # Dask raises whatever the task did, or its own error for lost workers.
            print(f"error: {file.stem} failed: {error}", file=sys.stderr)
            client.cancel(list(futures))
            return False
        partial = file.with_suffix(".partial")
        partial.write_bytes(result)
        partial.replace(file)
        print(f"{len(files) - len(futures)} of {len(files)} shards are done", file=sys.stderr)
    return True


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--scheduler", metavar="ADDRESS", help="a running Dask scheduler")
    where.add_argument("--local", type=positive, metavar="N", help="start N workers on this machine instead")
    parser.add_argument("--shards", type=positive, metavar="N", help=f"default: {SHARDS_PER_WORKER} for each worker")
    parser.add_argument("--retries", type=int, default=3, metavar="N", help="for a shard that fails (default: 3)")
    parser.add_argument("--orefield", default="orefield", metavar="PATH", help="the program (default: from PATH)")
    parser.add_argument("--out", type=Path, default=Path("out"), metavar="DIR", help="default: out")
    parser.add_argument("--force", action="store_true", help="let the merge replace edited files")
    parser.add_argument("sweep_args", nargs="+", metavar="-- ARGS", help="for `orefield sweep`")
    options = parser.parse_args(arguments)
    for argument in options.sweep_args:
        if argument.split("=")[0] in RESERVED_FLAGS:
            parser.error(f"{argument} is set for each shard; leave it out of the sweep's arguments")
    if shutil.which(options.orefield) is None:
        parser.error(f"{options.orefield} is not a program here; name it with --orefield")
    # Workers do not share this process's working folder.
    if os.sep in options.orefield:
        options.orefield = os.path.abspath(options.orefield)
    if Path(options.sweep_args[0]).is_dir():
        options.sweep_args[0] = os.path.abspath(options.sweep_args[0])
    return options


def connect(options: argparse.Namespace) -> Client:
    if options.scheduler:
        return Client(options.scheduler)
    # Orefield uses all the cores that it finds, so a worker runs one shard at a time.
    return Client(LocalCluster(n_workers=options.local, threads_per_worker=1, host="127.0.0.1", dashboard_address=None))


def work_folder(options: argparse.Namespace) -> Path:
    """Where finished shards wait. Its name changes with the arguments and with the world's files."""
    world = Path(options.sweep_args[0])
    files = sorted([*world.glob("*.[cC][sS][vV]"), *world.glob("*/*.bin")])
    state = (options.sweep_args, [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    out: Path = options.out.resolve()
    return out.with_name(f"{out.name}.shards-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}")


def main(arguments: Sequence[str]) -> int:
    options = parse(arguments)
    folder = work_folder(options)
    try:
        with connect(options) as client:
            earlier = next((int(file.stem.split("-")[-1]) for file in folder.glob("shard-*.db")), None)
            count = options.shards or earlier or SHARDS_PER_WORKER * max(1, len(client.nthreads()))
            files = [folder / f"shard-{index}-of-{count}.db" for index in range(count)]
            folder.mkdir(parents=True, exist_ok=True)
            if not run_shards(client, options, files):
                return FAILURE
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILURE
    merge = [options.orefield, "merge", *map(str, files), f"--out={options.out}", *["--force"] * options.force]
    code = subprocess.run(merge, check=False).returncode
    if code == 0:
        shutil.rmtree(folder)
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
