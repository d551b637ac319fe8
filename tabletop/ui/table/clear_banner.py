"""A banner that keeps clear of the figure whose order is awaited."""

from tabletop.ui.common.banner import Banner
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.table.map_view import FollowingView


class ClearBanner(Banner):
    def __init__(self, model: ViewModel, over: FollowingView, close: str) -> None:
        super().__init__(over, close, at_top=False)
        self._model, self._view = model, over

    def place(self) -> None:
        """Put the banner at the foot of the map, or at the top if the figure is at the foot."""
        if figure := self._model.position.figures.get(self._model.awaited or ""):
            self.at_top = self._view.frame.to(figure.at).y() > self._view.height() * 0.7
        super().place()
