"""Replaces PyInstaller's hook, to leave out plugins before their libraries are gathered."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# GTK would bring a second toolkit with it, and the virtual keyboard is not under the LGPL.
# The rest are for machines without a desktop, or for formats that Tabletop does not read.
UNWANTED = ("gtk3", "virtualkeyboard", "eglfs", "evdev", "tuio", "linuxfb", "vnc", "vkkhr")
UNWANTED += ("minimal", "pdf", "tiff", "tga", "wbmp")

hiddenimports, found, datas = add_qt6_dependencies(__file__)
binaries = [entry for entry in found if not any(word in Path(entry[0]).name for word in UNWANTED)]
