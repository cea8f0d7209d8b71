"""Takes the place of PyInstaller's hook, so that unused plug-ins bring no libraries with them."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

PLUGINS = re.compile(
    r"q(xcb|wayland|windows|cocoa|offscreen|svg|svgicon|jpeg|gif|xdgdesktopportal)\."
    r"|(compose|ibus)platforminputcontext|xdg-shell|adwaita|bradient"
)

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(path, to) for path, to in binaries if "plugins" not in to or PLUGINS.search(path)]
