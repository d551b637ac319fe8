"""The facet with which a player puts an order together. It is only given a side's position."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from tabletop.systems.protocol.display import Control, Gesture, Menu, Preview, Slider
from tabletop.systems.protocol.rules import O, P
from tabletop.systems.protocol.rulings import Command


class OrderEditor(ABC, Generic[P, O]):
    @abstractmethod
    def controls(self, position: P, order: O) -> Sequence[Sequence[Control | Menu | Slider]]:
        """The rows of the order panel."""

    @abstractmethod
    def amend(self, position: P, order: O, gesture: Gesture) -> O:
        """The order after a gesture. A `Plot` must be cut to what the order then allows."""

    @abstractmethod
    def preview(self, position: P, order: O, pointed_at: str | None) -> Preview: ...

    def quick_preview(self, position: P, order: O, pointed_at: str | None) -> Preview:
        """The preview for a frame of a drag. It may leave out marks that are slow to work out."""
        return self.preview(position, order, pointed_at)

    def first_draft(self, position: P, name: str) -> O | None:
        """What a figure with no order does, if that is anything but to hold."""
        return None

    def again(self, position: P, name: str) -> O | None:
        """The figure's last order, as it would be given now."""
        return None

    def preliminaries(self, position: P, sides: Sequence[str]) -> Sequence[Command]:
        """What the players of these sides may do at this point, shown beside the order."""
        return ()
