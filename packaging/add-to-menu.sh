#!/bin/sh
# Puts this copy of Regression Studio in your menu and under "Open with". It needs no root.
# Run it again after moving the folder, or with --remove to undo it.
set -eu
here="$(cd "$(dirname "$0")" && pwd)"
share="${XDG_DATA_HOME:-$HOME/.local/share}"
entry=applications/regression-studio.desktop

if [ "${1:-}" = --remove ]; then
    (cd "$here/share" && find . -type f) | while read -r file; do rm -f "$share/$file"; done
    echo "Regression Studio is no longer in the menu."
else
    mkdir -p "$share"
    cp -R "$here/share/." "$share"
    # A desktop entry has its own escapes.
    quoted="$(printf %s "$here" | sed -e 's/\\/\\\\\\\\/g' -e 's/["`$]/\\\\&/g' -e 's/%/%%/g')"
    {
        grep -v '^Exec=' "$here/share/$entry"
        printf 'Exec="%s/regression-studio" %%f\n' "$quoted"
    } >"$share/$entry"
    echo "Regression Studio is in the menu."
fi
# A desktop that lacks these tools has no such caches.
update-mime-database "$share/mime" 2>/dev/null || true
update-desktop-database "$share/applications" 2>/dev/null || true
