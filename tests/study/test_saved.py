import errno
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from regression_studio.errors import InputError
from regression_studio.study.saved import load_document, open_document, save_document

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.regstudio"


@pytest.mark.parametrize("saved_again", [False, True])
def test_version_1_opens(tmp_path, saved_again):
    document = load_document(FIXTURE)
    if saved_again:
        save_document(tmp_path / "no suffix", document)
        document = open_document(tmp_path / "no suffix")
    x, k, y = document.study.table.columns
    assert (x.faults, k.levels, y.values.tolist()) == ({2: "3o"}, ("a", "b"), [0.1, 5, 7])
    (pin,) = document.pins
    assert (document.study.settings.degree, pin.name, pin.colour) == (2, "before", 1)
    assert pin.study.table.columns[2] is y and pin.study.table.columns[0].values[2] == 3


def test_damaged_and_newer_files_are_refused(tmp_path):
    path = tmp_path / "a.regstudio"
    path.write_bytes(FIXTURE.read_bytes()[:-40])
    with pytest.raises(InputError, match="is damaged"):
        load_document(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("study.json", '{"version": 3}')
    with pytest.raises(InputError, match="by a newer"):
        load_document(path)


def test_a_full_disk_leaves_the_previous_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.regstudio"
    path.write_bytes(b"previous")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        save_document(path, load_document(FIXTURE))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"previous"]


def test_a_killed_save_leaves_the_previous_file(tmp_path):
    path = tmp_path / "a.regstudio"
    path.write_bytes(b"previous")
    script = """
import os, sys
from regression_studio.progress import watched_by
from regression_studio.study.saved import load_document, save_document
document = load_document(sys.argv[1])
with watched_by(lambda *_: os._exit(9)):
    save_document(sys.argv[2], document)
"""
    assert subprocess.run([sys.executable, "-c", script, FIXTURE, path]).returncode == 9
    assert path.read_bytes() == b"previous"
