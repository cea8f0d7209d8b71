"""The build's trial of its bundle, on stand-ins for the two programs."""

import os

import pytest
import trial

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")
RIGHT = """echo '{"coefficients": [3, 2]}'"""


def bundle(folder, command_line, window="exit 0"):
    for name, text in (("regression-studio-cli", command_line), ("regression-studio", window)):
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.mark.parametrize(
    ("programs", "cause"),
    [
        (["echo 'DLL load failed' >&2; exit 1"], "DLL load failed"),
        (["""echo '{"coefficients": [3, 2.1]}'"""], "the answer is"),
        ([RIGHT, "echo 'Qt cannot be loaded' >&2; exit 1"], "Qt cannot be loaded"),
    ],
)
def test_a_bundle_that_cannot_fit_or_draw_fails_the_build(tmp_path, programs, cause):
    with pytest.raises(SystemExit, match=cause):
        trial.check_fit(bundle(tmp_path, *programs))


def test_the_search_paths_of_the_build_cannot_help(tmp_path, monkeypatch):
    for name in ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "QT_PLUGIN_PATH"):
        monkeypatch.setenv(name, "/the/build")
    trial.check_fit(bundle(tmp_path, f"export -p > '{tmp_path}/seen'; {RIGHT}"))
    seen = (tmp_path / "seen").read_text()
    assert "PATH" in seen and "/the/build" not in seen
