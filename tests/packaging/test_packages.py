"""Each system's package, made from a tiny folder in place of the frozen app."""

import configparser
import os
import plistlib
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import linux
import macos
import pytest
import windows

from regression_studio import __version__
from regression_studio.lessons.names import SUFFIX as LESSON
from regression_studio.study.study import STUDY_SUFFIX as STUDY

ENTRY = "applications/regression-studio.desktop"


@pytest.fixture
def app(tmp_path):
    folder = tmp_path / "dist" / "regression-studio"
    folder.mkdir(parents=True)
    for name in ("regression-studio", "regression-studio-cli"):
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)
    return folder


def desktop_entry(share):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(share / ENTRY, encoding="utf-8")
    return parser["Desktop Entry"]


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs dpkg")
def test_debian_package_has_commands_menu_entry_icon_and_file_types(app, tmp_path):
    package, root = linux.debian_package(app), tmp_path / "root"
    subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    version = subprocess.check_output(["dpkg-deb", "--field", package, "Version"], text=True)
    assert version.strip() == __version__

    share = root / "usr/share"
    entry = desktop_entry(share)
    for command in (entry["Exec"].split()[0], "regression-studio-cli"):
        target = (root / "usr/bin" / command).readlink()
        assert os.access(root / target.relative_to("/"), os.X_OK)
    assert (share / f"icons/hicolor/512x512/apps/{entry['Icon']}.png").is_file()

    types = ElementTree.parse(share / "mime/packages/regression-studio.xml").getroot()
    patterns = {kind.get("type"): kind.find("{*}glob").get("pattern") for kind in types}
    assert set(patterns.values()) == {f"*{STUDY}", f"*{LESSON}"}
    assert {"text/csv", *patterns} <= set(entry["MimeType"].split(";"))


@pytest.mark.skipif(sys.platform != "linux", reason="a Linux desktop's files")
def test_portable_archive_adds_itself_to_the_menu_and_leaves_it(app, tmp_path):
    place, share = tmp_path / "my 100% $apps", tmp_path / "share"
    place.mkdir()
    subprocess.run(["tar", "-xf", linux.portable_archive(app), "-C", place], check=True)
    script = place / "regression-studio" / "add-to-menu.sh"
    environment = {**os.environ, "XDG_DATA_HOME": str(share)}
    other = share / "applications" / "other.desktop"
    other.parent.mkdir(parents=True)
    other.touch()

    subprocess.run([script], env=environment, check=True)
    escaped = rf"{tmp_path}/my 100%% \\$apps/regression-studio/regression-studio"
    assert desktop_entry(share)["Exec"] == f'"{escaped}" %f'

    subprocess.run([script, "--remove"], env=environment, check=True)
    assert not list(share.rglob("regression-studio.*"))
    assert other.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="a Linux archive")
def test_portable_archive_keeps_links_and_names_no_owner(app):
    (app / "link").symlink_to("regression-studio")
    with tarfile.open(linux.portable_archive(app)) as archive:
        assert archive.getmember("regression-studio/link").issym()
        assert {(member.uid, member.uname) for member in archive} == {(0, "")}


def test_without_nsis_windows_gets_the_archive_and_is_told(app, monkeypatch, capsys):
    monkeypatch.setattr(windows, "find_makensis", lambda: None)
    with zipfile.ZipFile(*windows.packages(app)) as archive:
        assert "regression-studio/regression-studio-cli" in archive.namelist()
    assert "No installer was made" in capsys.readouterr().out


def test_windows_installer_removes_only_its_own_files_and_leaves_tables_to_excel(app):
    (app / "_internal").mkdir()
    (app / "_internal" / "a$b.dll").touch()
    script = windows.installer_script(app, app.with_name("setup.exe")).read_text("utf-8-sig")
    assert 'Delete "$INSTDIR\\_internal\\a$$b.dll"\nRMDir "$INSTDIR\\_internal"\n' in script
    assert not re.search(r"RMDir /r|Delete .*\*", script)
    owned = dict(re.findall(r'{action} (\w+) ".*" ([01])', script))
    assert {f".{suffix}" for suffix in owned if owned[suffix] == "1"} == {STUDY, LESSON}
    assert owned["csv"] == "0"


@pytest.mark.skipif(not windows.find_makensis(), reason="needs NSIS")
def test_windows_installer_compiles_and_gives_its_version(app):
    _, installer = windows.packages(app)
    assert f"ProductVersion\0{__version__}".encode("utf-16-le") in installer.read_bytes()


def test_every_dll_from_outside_a_package_brings_its_licence_or_stops_the_build():
    names = "python311.dll", "_bz2.pyd", "site-packages/Qt6Core.dll", "ffi-8.dll", "MSVCP140_1.dll"
    texts = windows.dll_licences(Path("py", name) for name in names)
    assert {path.stem for path in texts} == {"libffi", "visual-c-runtime"}
    assert all(path.stat().st_size for path in texts)
    with pytest.raises(SystemExit, match=r"stray\.dll has no known licence"):
        windows.dll_licences([Path("other", "stray.dll")])


def test_mac_app_owns_studies_and_is_offered_for_tables():
    kinds = plistlib.loads(plistlib.dumps(macos.properties()))["CFBundleDocumentTypes"]
    ranks = {f".{kind['CFBundleTypeExtensions'][0]}": kind["LSHandlerRank"] for kind in kinds}
    assert (ranks[STUDY], ranks[LESSON], ranks[".csv"]) == ("Owner", "Owner", "Alternate")
