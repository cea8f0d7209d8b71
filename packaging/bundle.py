"""Builds the self-contained app, and this system's packages of it, in dist/."""

import argparse
import os
import subprocess
import sys

import linux
import macos
import trial
import windows
from product import COMMAND, ROOT, TITLE, installed_bytes
from pruning import strip_python

LARGEST_MB = 350


def main() -> None:
    argparse.ArgumentParser(prog="start.py bundle", description=__doc__).parse_args()
    os.umask(0o022)  # every user must be able to read what is installed
    dist = ROOT / "dist"
    print("Freezing the app. This takes a few minutes.", flush=True)
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN"]
    places = ["--distpath", dist, "--workpath", ROOT / "build"]
    if subprocess.call([*freeze, *places, ROOT / "packaging" / "frozen" / "app.spec"]):
        sys.exit("The app could not be frozen; PyInstaller says why above.")
    app = dist / (f"{TITLE}.app" if sys.platform == "darwin" else COMMAND)
    if sys.platform == "linux":
        strip_python(app)
    size = installed_bytes(app) / 1e6
    print(f"{size:4.0f} MB  {app.relative_to(ROOT)}", flush=True)
    if size > LARGEST_MB:
        sys.exit(f"The app is larger than {LARGEST_MB} MB; see packaging/pruning.py.")
    trial.check_libraries(app)
    trial.check_fit(app / "Contents" / "MacOS" if sys.platform == "darwin" else app)
    for package in {"darwin": macos, "win32": windows}.get(sys.platform, linux).packages(app):
        print(f"{package.stat().st_size / 1e6:4.0f} MB  {package.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
