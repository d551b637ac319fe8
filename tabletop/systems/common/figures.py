"""What a figure takes from its sheet in every system."""

from typing import Any

from tabletop.board.scenario import Sheet

COMMON_FIELDS = (
    "name",
    "side",
    "at",
    "stance",
    "facing",
    "lamp",
    "kit",
    "notes",
    "portrait",
    "look",
    "doctrine",
)


def common_fields(sheet: Sheet) -> dict[str, Any]:
    """The values that a figure starts with in any system, as keywords for its class."""
    fields = {key: getattr(sheet, key) for key in COMMON_FIELDS}
    if sheet.captive:
        fields["withdrawn"] = "captive"
    if sheet.arrives not in (None, 1):
        fields |= {"arrives": sheet.arrives, "withdrawn": "waiting"}
    return fields
