"""Prints every measurement of speed, or of accuracy. The manual quotes the main ones."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

SECTIONS = {
    "fitting": "Fitting",
    "equations": "Equations",
    "lasso": "The lasso",
    "files": "Files",
    "marking": "Marking",
    "window": "The window",
}
LIBRARIES = (
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "statsmodels",
    "glum",
    "PySide6-Essentials",
)


def describe_machine():
    from threadpoolctl import threadpool_info

    import_module("numpy")
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores.")
    print(f"BLAS: {blas['internal_api']} {blas['version']}, kernel {blas.get('architecture')}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Python {platform.python_version()}, {libraries}.")


def main():
    parser = argparse.ArgumentParser(prog="start.py bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--nist", type=Path, metavar="FOLDER", help="measure accuracy instead")
    parser.add_argument("--nonlinear", type=Path, metavar="CASES", help="the same, of equations")
    options = parser.parse_args()
    # Both sides get the processor's own BLAS kernel, whatever the environment asks for.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    describe_machine()
    if options.nist:
        print()
        import_module("tests.benchmarks.nist").report(options.nist)
        return
    if options.nonlinear:
        print()
        import_module("tests.benchmarks.equations").report(options.nonlinear)
        return
    for name in options.sections or SECTIONS:
        print(f"\n### {SECTIONS[name]}\n\n{import_module('tests.benchmarks.measuring').HEADING}")
        for result in import_module(f"tests.benchmarks.{name}").measure():
            print(result.row(), flush=True)


main()
