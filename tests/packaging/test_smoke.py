"""CI runs the smoke script on a wheel that works. Here it meets installations that do not."""

import os
import subprocess
import sys

import pytest
import smoke


@pytest.mark.skipif(os.name != "posix", reason="the stand-in commands are shell scripts")
@pytest.mark.parametrize(
    ("program", "cause"),
    [("echo 'No module named scipy' >&2; exit 1", "scipy"), ("echo Traceback >&2", "Traceback")],
)
def test_a_broken_command_fails_with_its_cause(tmp_path, program, cause):
    command = tmp_path / "regression-studio-cli"
    command.write_text(f"#!/bin/sh\n{program}\n")
    command.chmod(0o755)
    done = subprocess.run([sys.executable, smoke.__file__, tmp_path], capture_output=True)
    assert done.returncode == 1
    assert cause in done.stderr.decode()


def test_a_folder_without_the_commands_fails(tmp_path):
    done = subprocess.run([sys.executable, smoke.__file__, tmp_path], capture_output=True)
    assert done.returncode == 1
    assert b"FAILED start" in done.stderr
