"""Where the mouse or a finger is on a map, and the tools that are told of it."""

from dataclasses import dataclass

from tabletop.geometry.plane import Point


@dataclass(frozen=True)
class Pointer:
    at: Point
    figure: str | None
    """The figure under the pointer. One that is still fighting comes before one that has fallen."""
    grip: float
    """How near, in yards, counts as being on a handle."""
    adds: bool = False
    """Shift or Ctrl is held, or the switch that stands in for them is on."""
    is_finger: bool = False


class Tool:
    """What the left button does. A tool owns its gesture and its previews."""

    def hover(self, pointer: Pointer) -> None: ...

    def start(self, pointer: Pointer) -> None: ...

    def update(self, pointer: Pointer) -> None: ...

    def finish(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        """Handle a double click.

        Its first click has been acted on, so by default nothing is done.
        """

    def abort(self) -> None: ...
