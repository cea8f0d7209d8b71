"""Sets Regression Studio up in a virtual environment, and runs it.

    python3 packaging/start.py [FILE] [options]    the app
    python3 packaging/start.py cli ARGUMENTS       the command line
    python3 packaging/start.py test [ARGUMENTS]    the tests, with pytest
    python3 packaging/start.py floors [ARGUMENTS]  the tests, on the oldest libraries allowed
    python3 packaging/start.py lint                ruff, mypy and import-linter
    python3 packaging/start.py bench [ARGUMENTS]   the benchmarks
    python3 packaging/start.py bundle              a self-contained app, in dist/

It uses only the standard library, and old enough syntax to tell an old Python so.
"""

import ctypes
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = Path("packaging", "constraints.txt")
WINDOWS = os.name == "nt"

# Each command's environment and its arguments to Python. The benchmarks' peers bring pyarrow,
# which changes how pandas works, and a bundle must hold nothing that only the tests need.
COMMANDS = {
    "app": (".venv", ["-P", "-m", "regression_studio.gui"]),
    "cli": (".venv", ["-P", "-m", "regression_studio.cli"]),
    "test": (".venv", ["-m", "pytest", "--numprocesses=2"]),
    "floors": (".venv-floors", ["-m", "pytest", "--numprocesses=2"]),
    "lint": (".venv", []),
    "bench": (".venv-bench", ["-m", "tests.benchmarks"]),
    "bundle": (".venv-bundle", ["packaging/bundle.py"]),
}
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])

XCB_PARTS = "cursor0 icccm4 image0 keysyms1 randr0 render0 render-util0 shape0 shm0 sync1 util1"
QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    **{f"libxcb-{part[:-1]}.so.{part[-1]}": f"libxcb-{part}" for part in XCB_PARTS.split()},
}


def say(text):
    print(text, file=sys.stderr, flush=True)


def succeeds(command, **keywords):
    """Set-up talks on standard error, so that the command's own output can be piped."""
    try:
        return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=2, **keywords) == 0
    except OSError:
        return False


def can_load(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_for_qt():
    return [package for library, package in QT_LIBRARIES.items() if not can_load(library)]


def missing_for_bundle():
    """PyInstaller needs objdump, and the shared library that Debian's own Python comes without."""
    packages = [] if shutil.which("objdump") else ["binutils"]
    library = f"libpython3.{sys.version_info.minor}"
    if sys.base_prefix == "/usr" and not can_load(f"{library}.so.1.0"):
        packages.append(library)
    return packages


def install_system_packages(packages):
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    say(f"Installing missing system packages with {' '.join([*sudo, 'apt-get'])}:")
    say("  " + " ".join(packages))
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    succeeds([*apt, "update"])  # one broken source need not stop the installation
    if not succeeds([*apt, "install", "--no-install-recommends", *packages]):
        say("They could not be installed. If what follows fails, ask an administrator to run:")
        say("  apt-get install " + " ".join(packages))


def prepare_system(needs_venv, needs_qt, bundles):
    if not (Path("/etc/debian_version").exists() and shutil.which("apt-get")):
        return
    packages = missing_for_qt() if needs_qt else []
    if bundles:
        packages += missing_for_bundle()
    if needs_venv and not importlib.util.find_spec("ensurepip"):
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if packages:
        install_system_packages(packages)


def create_environment(folder):
    say(f"Making a virtual environment in {folder}")
    try:
        venv.create(folder, clear=True, symlinks=not WINDOWS, with_pip=True)
        (folder / ".gitignore").write_text("*\n")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The virtual environment could not be made: {error}")


def install_project(python, stamp, extra):
    """The stamp file lists what has been installed, under a digest of what decided it."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", CONSTRAINTS))
    digest = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    installed = stamp.read_text().split() if stamp.exists() else []
    if installed[:1] != [digest]:
        installed = []
    if installed and (not extra or extra in installed):
        return
    say("Installing Python packages. This takes a minute or two, and only once.")
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = f".[{extra}]" if extra else "."
    if extra == "floors":
        floors = re.findall(r'"([\w-]+)>=([\d.]+)', (ROOT / "pyproject.toml").read_text("utf-8"))
        project = ".[test]"
        pip += [f"{name}=={version}" for name, version in floors]
    elif sys.version_info < (3, 14):  # the pinned versions may have no wheels for a later Python
        pip += ["--constraint", str(CONSTRAINTS)]
    if not succeeds([*pip, "--editable", project], cwd=ROOT):
        sys.exit("The packages could not be installed; pip says why above.")
    stamp.write_text(" ".join([*(installed or [digest]), extra]))


def run(command):
    if not WINDOWS:  # there, exec would return to the prompt before the program has ended
        os.execv(command[0], command)
    return subprocess.call(command)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Regression Studio needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "app"
    folder, program = ROOT / COMMANDS[name][0], COMMANDS[name][1]
    scripts = folder / ("Scripts" if WINDOWS else "bin")
    python = scripts / ("python.exe" if WINDOWS else "python")
    is_tool = name not in ("app", "cli")

    needs_venv = not (python.exists() and shutil.which("pip", path=str(scripts)))
    draws = name != "cli" or any(word.startswith(("--report", "views")) for word in arguments)
    prepare_system(needs_venv, needs_qt=draws and name != "lint", bundles=name == "bundle")
    if needs_venv:
        create_environment(folder)
    install_project(python, folder / "installed.txt", name if is_tool else "")

    os.environ["PATH"] = os.pathsep.join([str(scripts), os.environ.get("PATH", os.defpath)])
    if is_tool:
        os.chdir(ROOT)
    if name == "lint":
        statuses = [subprocess.call([str(scripts / tool), *rest]) for tool, *rest in LINTERS]
        return int(any(statuses))
    return run([str(python), *program, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
