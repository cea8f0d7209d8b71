"""The window and the report, each in a process of its own, so that the caller never loads Qt."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from regression_studio.errors import InputError
from regression_studio.files import AnyPath
from regression_studio.study.saved import SavedDocument, save_document
from regression_studio.study.study import STUDY_SUFFIX, Study


def write_report(
    study: Study, path: AnyPath, wording: Mapping[str, str], leave_out: Sequence[str]
) -> None:
    options = [f"--{name}={text}" for name, text in wording.items()]
    if leave_out:
        options += ["--leave-out", *([leave_out] if isinstance(leave_out, str) else leave_out)]
    with _saved(study) as saved:
        command = _command("cli", "fit", str(saved), f"--report={os.fspath(path)}", *options)
        done = subprocess.run(command, capture_output=True, env=_environment())
    # Status 1 is also that of a run that fell short, which still has a report.
    if done.returncode and not done.stdout:
        raise InputError(done.stderr.decode(errors="replace").strip())


def open_window(study: Study) -> subprocess.Popen[bytes]:
    """Returns once the window has taken the study."""
    with _saved(study) as saved, tempfile.TemporaryFile() as complaints:
        window = subprocess.Popen(
            _command("gui", "--copy-of", str(saved)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=_environment(),
            start_new_session=True,  # interrupting a notebook's cell must not close it
        )
        assert window.stdout is not None
        with window.stdout:
            opened = window.stdout.readline()
        if not opened:
            window.wait()
            complaints.seek(0)
            reason = complaints.read().decode(errors="replace").strip()
            raise InputError(f"The window could not be opened. {reason}")
    threading.Thread(target=window.wait, daemon=True).start()
    return window


@contextmanager
def _saved(study: Study) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fit" + STUDY_SUFFIX)
        save_document(path, SavedDocument(study))
        yield path


def _command(package: str, *arguments: str) -> list[str]:
    # -P keeps the user's own random.py, say, from being taken for the standard one.
    return [sys.executable, "-P", "-m", f"regression_studio.{package}", *arguments]


def _environment() -> dict[str, str]:
    """The child must find this very package, however the caller found it."""
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, folders))}
