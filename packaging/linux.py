"""The Debian package and the portable archive, with the menu entry and file types of both."""

import os
import platform
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from product import COMMAND, ICON, OWN_FILES, SUMMARY, TABLES, TITLE, VERSION, installed_bytes

_DESKTOP_ENTRY = f"""\
[Desktop Entry]
Type=Application
Name={TITLE}
Comment={SUMMARY}
Exec={COMMAND} %f
Icon={COMMAND}
Terminal=false
Categories=Education;Math;
Keywords=regression;statistics;gradient descent;machine learning;
StartupWMClass={TITLE}
MimeType={"".join(f"{kind.media_type};" for kind in OWN_FILES + TABLES)}
"""

_MEDIA_TYPE = """\
  <mime-type type="{0.media_type}">
    <comment>{0.description}</comment>
    <icon name="{1}"/>
    <glob pattern="*.{0.suffix}"/>
  </mime-type>
"""

_MEDIA_TYPES = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
{"".join(_MEDIA_TYPE.format(kind, COMMAND) for kind in OWN_FILES)}</mime-info>
"""

_CONTROL = f"""\
Package: {COMMAND}
Version: {VERSION}
Architecture: {{architecture}}
Maintainer: {TITLE}
Installed-Size: {{kilobytes}}
Depends: libc6 (>= {{libc}}), fontconfig-config, libx11-data, xkb-data
Recommends: shared-mime-info, xdg-utils
Section: education
Priority: optional
Description: {SUMMARY}
 Open a table and see gradient descent, the normal equation and Newton's
 method at work. Includes lessons, sample data and a command line.
"""


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def write_desktop_files(share: Path) -> None:
    _write(share / "applications" / f"{COMMAND}.desktop", _DESKTOP_ENTRY.encode())
    _write(share / "mime" / "packages" / f"{COMMAND}.xml", _MEDIA_TYPES.encode())
    for size, icon in (("512x512", ICON), ("scalable", ICON.with_suffix(".svg"))):
        _write(share / "icons" / "hicolor" / size / "apps" / icon.name, icon.read_bytes())


def debian_package(app: Path) -> Path:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    package = app.with_name(f"{COMMAND}_{VERSION}_{architecture}.deb")
    with tempfile.TemporaryDirectory(dir=app.parent) as scratch:
        root = Path(scratch, "root")
        shutil.copytree(app, root / "opt" / COMMAND, symlinks=True)
        write_desktop_files(root / "usr" / "share")
        (root / "usr" / "bin").mkdir()
        for name in (COMMAND, f"{COMMAND}-cli"):
            (root / "usr" / "bin" / name).symlink_to(f"/opt/{COMMAND}/{name}")
        notices = (ICON.parents[1] / "notices.md").read_bytes()
        _write(root / "usr" / "share" / "doc" / COMMAND / "copyright", notices)
        control = _CONTROL.format(
            architecture=architecture,
            kilobytes=installed_bytes(root) // 1024,
            libc=os.confstr("CS_GNU_LIBC_VERSION").split()[-1],
        )
        _write(root / "DEBIAN" / "control", control.encode())
        build = ["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, package]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    return package


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def portable_archive(app: Path) -> Path:
    archive = app.with_name(f"{COMMAND}-{VERSION}-linux-{platform.machine()}.tar.gz")
    with tempfile.TemporaryDirectory() as scratch:
        extras = Path(scratch, COMMAND)
        write_desktop_files(extras / "share")
        shutil.copy(Path(__file__).with_name("add-to-menu.sh"), extras)
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            for folder in (app, extras):
                tar.add(folder, COMMAND, filter=_without_owner)
    return archive


def packages(app: Path) -> list[Path]:
    """Without dpkg, as on Fedora, there is only the archive."""
    return [portable_archive(app), *([debian_package(app)] if shutil.which("dpkg-deb") else [])]
