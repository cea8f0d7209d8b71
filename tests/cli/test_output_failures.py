"""Every command, when what it prints has nowhere to go."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from regression_studio.cli.main import main

needs_full_device = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
COMMANDS = ["fit {table}", "sweep {table}", "predict {study} {table}", "list samples", "--help"]


@pytest.fixture
def run(tmp_path):
    table, study = tmp_path / "line.csv", tmp_path / "line.regstudio"
    table.write_text("x,y\n" + "".join(f"{x},{x + x % 3}\n" for x in range(30)))
    assert main(["fit", str(table), "--save", str(study)]) == 0

    def run(command, stderr=subprocess.PIPE, **streams):
        words = [word.format(table=table, study=study) for word in command.split()]
        program = [sys.executable, "-m", "regression_studio.cli", *words]
        return subprocess.run(program, stderr=stderr, text=True, **streams)

    return run


@needs_full_device
@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_gets_one_sentence(run, command):
    with Path("/dev/full").open("w") as full:
        done = run(command, stdout=full)
    assert done.stderr == "The output could not be written: No space left on device.\n"
    assert done.returncode == 2


@pytest.mark.parametrize("command", COMMANDS)
def test_a_reader_that_has_left_is_no_error(run, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(command, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


def test_output_is_plain_utf8_whatever_the_locale(run, tmp_path):
    (tmp_path / "new.csv").write_text("x,größe θ\n1,2\n", encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    for command, start in (("predict {study} new.csv", "x,größe θ,"), ("fit --help", "usage")):
        with (tmp_path / "out").open("wb") as out:
            run(command.replace("new.csv", "{table.parent}/new.csv"), stdout=out, env=environment)
        printed = (tmp_path / "out").read_bytes().decode()
        assert printed.startswith(start) and "θ" in printed


@needs_full_device
def test_no_stream_at_all_still_gives_the_status(run):
    done = run("list samples", preexec_fn=lambda: os.close(1))
    assert (done.returncode, "closed" in done.stderr) == (2, True)
    with Path("/dev/full").open("w") as full:
        assert run("list samples", stdout=full, stderr=full).returncode == 2
