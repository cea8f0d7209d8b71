"""No test, nor any program that a test starts, needs a display or meets the user's preferences."""

import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests run side by side


@pytest.fixture(autouse=True, scope="session")
def _app_folder_for_the_whole_run(tmp_path_factory):
    os.environ["REGRESSION_STUDIO_HOME"] = str(tmp_path_factory.mktemp("app"))
