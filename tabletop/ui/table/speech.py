"""The words that a scenario's events say, over the map."""

from tabletop.board.knowledge import Viewer
from tabletop.text import in_order
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.table.clear_banner import ClearBanner
from tabletop.ui.table.map_view import FollowingView


class Speech(ClearBanner):
    """A banner with what has been said, until it is closed or somebody gives the next order."""

    def __init__(self, model: ViewModel, over: FollowingView) -> None:
        super().__init__(model, over, "Close")
        self._unread: dict[Viewer, range] = {}
        """The entries of each viewer's log whose words are still to be shown."""
        self.message.setProperty("role", "said")
        self.dismissed.connect(self._mark_read)
        model.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model, log = self._model, self._model.log
        # A game that is taken up in the middle does not say everything again.
        first = 0 if model.position.phase <= 1 else log.count
        old = self._unread.get(model.viewer, range(first, log.count))
        # Orders that follow the words unasked, as a doctrine's do, leave them up.
        news = next((each.line for each in log.entries(old.stop) if each.line), None)
        start = old.stop if news and news.kind == "order" else min(old.start, log.count)
        self._unread[model.viewer] = range(start, log.count)
        lines = (each.line for each in log.entries(start)[: max(0, self._told - start)])
        self.tell("\n".join(in_order(line.text) for line in lines if line and line.kind == "said"))

    @property
    def _told(self) -> int:
        told = self._model.playback.told
        return self._model.log.count if told is None else told

    def _mark_read(self) -> None:
        self._unread[self._model.viewer] = range(self._told, self._model.log.count)
