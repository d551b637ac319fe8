"""Files that people bring and Tabletop does not read: what each is, and what to bring instead."""

import re
from typing import Any

from tabletop.errors import BadInput

EXPORT_A_PICTURE = "Export it as a PNG, JPEG or WebP."
EXPORT_A_MAP = "Export it as Universal VTT (.dd2vtt or .uvtt), or as a PNG, JPEG or WebP."
TILED = "a Tiled map", "In Tiled, use File > Export As Image, and open the PNG."
UNPACK = "Unpack it, and open the map or scenario inside."
ZIP = rb"PK\x03\x04"
SIGNATURES = [
    (rb"GIF8[79]a", "a GIF picture", EXPORT_A_PICTURE),
    (rb"BM.{4}\0{4}", "a BMP picture", EXPORT_A_PICTURE),
    (rb"II\*\0|MM\0\*", "a TIFF picture", EXPORT_A_PICTURE),
    (rb"\0...ftyp(hei|mif1)", "a HEIC picture", EXPORT_A_PICTURE),
    (rb"\0...ftypavi", "an AVIF picture", EXPORT_A_PICTURE),
    (rb"8BPS\0", "a Photoshop file", EXPORT_A_PICTURE),
    (rb"gimp xcf ", "a GIMP file", EXPORT_A_PICTURE),
    (rb"\0...ftyp|\x1aE\xdf\xa3", "a video", "Export one frame as a PNG, JPEG or WebP."),
    (rb"%PDF-", "a PDF", "Export the map’s page as a PNG, JPEG or WebP."),
    (
        ZIP + rb"(?=.*content\.xml)(?=.*(properties\.xml|assets/))",
        "a MapTool file",
        "In MapTool, export a screenshot of the whole map as a PNG.",
    ),
    (
        ZIP + rb".*xl/(workbook|worksheets)",
        "an Excel workbook",
        "Import it as a roster, in the editor’s Figures tab.",
    ),
    (ZIP + rb".*word/document", "a Word document", "Save a scenario as plain text."),
    (ZIP + rb".{26}mimetype", "an OpenDocument file", "Save it as CSV, xlsx or plain text."),
    (ZIP, "a zip archive", UNPACK),
    (rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b\x08", "a compressed archive", UNPACK),
    (rb"\{\\rtf", "rich text (RTF)", "Save it as plain text."),
    (rb"[^\w#]*(<\?xml.*)?<map\b[^>]*tilewidth", *TILED),
    (rb"[^\w#]*<(\?xml.*<|!doctype )?svg\b", "an SVG drawing", EXPORT_A_PICTURE),
    (rb"[^\w#]*<(!doctype )?html\b", "a web page", "Download the file itself, and not its page."),
]
JSON_KINDS = [
    ({"tilewidth", "layers"}, *TILED),
    ({"header", "world"}, "Dungeondraft’s own file", "In Dungeondraft, export as Universal VTT."),
    ({"type", "features"}, "GeoJSON, such as a Watabou city or village", EXPORT_A_PICTURE),
    ({"floors", "exit"}, "a Watabou dwelling", EXPORT_A_PICTURE),
    ({"type", "system"}, "a Foundry actor or item", "In Foundry, use Export Data on a scene."),
]


def refuse_other_kind(data: bytes) -> None:
    """Raise BadInput if the bytes are of a known kind of file that Tabletop does not read."""
    # A zip archive lists its members at its end.
    ends = data[:2000] + (data[-4000:] if re.match(ZIP, data) else b"")
    for signature, kind, advice in SIGNATURES:
        if re.match(signature, ends, re.DOTALL | re.IGNORECASE):
            raise _refusal(kind, advice)


def refuse_other_json(document: Any) -> None:
    """Raise BadInput if a JSON document is of a known kind that Tabletop does not read."""
    for keys, kind, advice in JSON_KINDS:
        if isinstance(document, dict) and keys <= document.keys():
            raise _refusal(kind, advice)


def _refusal(kind: str, advice: str) -> BadInput:
    return BadInput(f"it is {kind}, which Tabletop does not open. {advice}")
