import os
import subprocess
import sys

import numpy as np
import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="sets the stack limit as Linux reads it")
def test_a_wide_fit_survives_small_default_stacks(tmp_path):
    """New threads inherit the limit, and get only 2 MB where there is none."""
    table, picture = tmp_path / "wide.csv", tmp_path / "window.png"
    np.savetxt(table, np.random.default_rng(0).normal(size=(600, 151)), delimiter=",")
    limited = ["sh", "-c", 'ulimit -s unlimited || ulimit -s 2048; exec "$@"', "sh"]
    done = subprocess.run(
        [*limited, sys.executable, "-m", "regression_studio.gui", table, "--screenshot", picture],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "2", "REGRESSION_STUDIO_HOME": str(tmp_path)},
    )
    assert done.returncode == 0
    assert picture.exists()
