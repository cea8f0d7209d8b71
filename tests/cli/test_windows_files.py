"""Files that another program holds open, and names that Windows forbids."""

import ctypes
import sys
from contextlib import contextmanager

import pytest

from regression_studio.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has these rules")
LOCKED = "it is open in another program, such as Excel."


@contextmanager
def held_open(path, others_may_read):
    from ctypes.wintypes import DWORD, HANDLE

    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateFileW.restype = HANDLE
    read_and_write, existing = DWORD(0xC0000000), 3
    handle = kernel.CreateFileW(str(path), read_and_write, others_may_read, None, existing, 0, None)
    try:
        yield
    finally:
        assert kernel.CloseHandle(HANDLE(handle))


@pytest.fixture
def files(tmp_path):
    table, study = tmp_path / "größe θ.csv", tmp_path / "line.regstudio"
    table.write_text("x,y\n1,3\n2,5\n3,8\n")
    assert main(["fit", str(table), "--save", str(study)]) == 0
    return str(study), str(table)


@pytest.mark.parametrize("which", [0, 1])
def test_a_locked_file_cannot_be_read_and_says_why(files, capsys, which):
    with held_open(files[which], others_may_read=False):
        assert main(["predict", *files]) == 2
    assert f"“{files[which]}” could not be read: {LOCKED}" in capsys.readouterr().err
    assert main(["predict", *files]) == 0


def test_a_file_that_is_open_but_shared_is_read(files):
    with held_open(files[1], others_may_read=True):
        assert main(["predict", *files]) == 0


@pytest.mark.parametrize("others_may_read", [False, True])
def test_a_locked_file_is_not_replaced_and_says_why(files, tmp_path, capsys, others_may_read):
    (out := tmp_path / "out θ.csv").write_text("before")
    with held_open(out, others_may_read):
        assert main(["predict", *files, "--output", str(out)]) == 2
    assert f"could not be written: {LOCKED}" in capsys.readouterr().err
    assert out.read_text() == "before" and len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("name", ["why?.csv", "at 12:30.csv"])
def test_a_forbidden_name_is_explained(files, tmp_path, capsys, name):
    assert main(["predict", *files, "--output", f"{tmp_path}/{name}"]) == 2
    assert "Windows allows none of" in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2
