"""Working out a plan's odds off the drawing thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from tabletop.board.position import AnyPosition
from tabletop.memo import Memo
from tabletop.planning.sandbox import ANSWERS_KEPT, Sandbox
from tabletop.progress import Cancelled
from tabletop.session.copying import Copier
from tabletop.ui.common.background import ProgressStrip, run_in_background

T = TypeVar("T")


class Reckoner(ProgressStrip):
    """A strip whose work gets a copy of the sandbox, since two threads cannot share a terrain."""

    def __init__(self) -> None:
        super().__init__()
        self._copier, self._memo = Copier(), Memo(ANSWERS_KEPT)
        self._bases: tuple[AnyPosition, AnyPosition] | None = None
        """A sandbox's first position and its copy, kept so that no phase is played ahead twice."""
        # Work that was dropped may still be running, on the same copy of the terrain.
        self._turn = Lock()

    def copy(self, position: AnyPosition) -> AnyPosition:
        return self._copier.copy(position)

    def reckon(
        self, title: str, sandbox: Sandbox, how: Callable[[Sandbox], T], show: Callable[[T], object]
    ) -> None:
        if not self._bases or self._bases[0] is not sandbox.base:
            self._bases = sandbox.base, self.copy(sandbox.base)
        own, turn = replace(sandbox, base=self._bases[1], memo=self._memo), self._turn

        def work() -> T:
            with turn:
                return how(own)

        self.start(title, work, show)


def waited_for(
    parent: QWidget, title: str, sandbox: Sandbox, how: Callable[[Sandbox], T]
) -> T | None:
    """What is worked out from a copy of the sandbox while the window waits. None if cancelled."""
    own = replace(sandbox, base=Copier().copy(sandbox.base), memo=Memo(ANSWERS_KEPT))
    try:
        return run_in_background(parent, title, partial(how, own))
    except Cancelled:
        return None
