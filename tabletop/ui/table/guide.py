"""What to do next, for someone’s first phase."""

from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.table.clear_banner import ClearBanner
from tabletop.ui.table.map_view import MapView


class Guide(ClearBanner):
    """A banner that says what to do next, from what has been done so far."""

    def __init__(self, model: ViewModel, over: MapView) -> None:
        super().__init__(model, over, "End the guide")
        self._phase: int | None = None
        self._first = -1, ""
        """The latest phase, and who gave its first order."""
        self.dismissed.connect(self._end)
        model.drafted.connect(self._advise)

    def begin(self) -> None:
        self._phase = self._model.position.phase
        self._advise()

    def _end(self) -> None:
        self._phase = None

    def _advise(self) -> None:
        if self._phase is None:
            return
        model, draft = self._model, self._model.draft
        phases = model.position.phase - self._phase
        if draft and self._first[0] != model.position.phase:
            self._first = model.position.phase, draft.figure
        is_first = draft is not None and draft.figure == self._first[1]
        if model.playback.is_playing or model.is_thinking:
            self.hide()
        elif phases > 1 or model.position.ending or (phases == 1 and not is_first):
            self._dismiss()
        elif question := model.question:
            self.tell(f"The rules have a question for {question.who}’s player, in the side panel.")
        elif model.preview and model.preview.objections:
            self.tell("That order is not allowed: the side panel says why. Esc starts it again.")
        elif phases == 1:
            self.tell(
                "So play goes on. Point at an enemy for the odds and, if there is an attack to "
                "make, click. A click on a line of the log shows its dice and its rule."
            )
        elif draft is None:
            self.tell("Everyone has declared. Press Enter to watch it resolve.")
        elif not is_first:
            self.tell(
                f"Give {draft.figure} an order likewise, or click “{model.turn.for_the_rest}”."
            )
        elif draft.order.target:
            self.tell("The side panel has the odds. Press Enter to declare the order.")
        elif draft.waypoints:
            self.tell("Press Enter to declare the order. A click on the ground adds a waypoint.")
        else:
            self.tell(
                f"{draft.figure}, in the ring, is first. Drag the figure to plot a move. "
                f"The shade is ground that {draft.figure} cannot see."
            )
