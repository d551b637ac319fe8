"""Making each viewer's view of a match, with the order that it is putting together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tabletop.board.doors import for_mover
from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.board.position import Explored
from tabletop.board.scenario import Battlemap
from tabletop.engine.dice import Dice
from tabletop.engine.run import Question, asked
from tabletop.errors import Refused
from tabletop.session import intents, offers
from tabletop.session.draft import Draft
from tabletop.session.explored import known_scenery
from tabletop.session.intents import Spot
from tabletop.session.match import Match
from tabletop.session.rechecking import opening_draft
from tabletop.session.ruled_game import record_all
from tabletop.session.view import AnyView, SideView
from tabletop.systems.protocol.rulings import Command


class Views:
    """A session's views and drafts. Nothing here changes the game."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._drafts: dict[Viewer, Draft] = {}
        self._drafting: object = None
        """Which order the drafts are for."""
        self._views: dict[Viewer, AnyView] = {}
        self._viewed = -1
        self._rewinds = 0

    def view(self, viewer: Viewer, revision: int) -> AnyView:
        """All that a viewer is shown. It is kept for as long as the revision is the same."""
        if self._viewed != revision:
            self._viewed, self._views = revision, {}
        if viewer not in self._views:
            self._views[viewer] = self._without_draft(viewer)
        view, draft = self._views[viewer], self._draft_shown_to(viewer)
        if view.draft is not (shown := draft.view if draft else None):
            view = self._views[viewer] = replace(view, draft=shown)
        return view

    def _without_draft(self, viewer: Viewer) -> AnyView:
        match, log = self._match, self._match.log_for(viewer)
        return SideView(
            viewer=viewer,
            moment=self.moment(viewer),
            system=match.system.name,
            title=match.scenario.title,
            description=match.scenario.description,
            map=self._map(log.position().explored),
            position=log.position(),
            turn=match.system.presenter.turn(log.position(with_attempt=False)),
            log=log.pages(),
            orders=match.orders_known_to(viewer),
            plans=tuple(plan for plan in match.plans if plan.side == viewer.side),
            question=self.question(viewer),
            draft=None,
            offers=offers.offers_of(self.commands(viewer, None)),
        )

    def _map(self, explored: Explored | None) -> Battlemap:
        whole = self._match.scenario.map
        scenery = whole.scenery
        return Battlemap(
            whole.size,
            square=whole.square,
            grid_origin=whole.grid_origin,
            upright=whole.upright,
            floor=whole.floor,
            scenery=known_scenery(scenery, explored.ever) if explored and scenery else scenery,
        )

    def moment(self, viewer: Viewer) -> str:
        """The point that the game has reached, counting only what the viewer has been told."""
        match = self._match
        if viewer.is_referee:
            return str(match.journal.cursor)
        askers = (asked(answer).who for answer in (match.attempt.answers if match.attempt else ()))
        answered = sum(viewer.plays(match.position[who].side) for who in askers)
        return f"{self._rewinds}.{match.log_for(viewer).count}.{answered}"

    def question(self, viewer: Viewer) -> Question | None:
        """The open question, if the viewer may be shown it."""
        question = self._match.question
        if question is None or viewer.is_referee:
            return question
        if viewer.side and not viewer.plays(self._match.position[question.who].side):
            return None
        if isinstance(question, Dice):  # Its key seeds it, and may hold a name that is not shown.
            question = replace(question, key=question.purpose)
        known = self._match.side_log(viewer).memory().knows.of(question)
        # It is worded for the side that is asked, which may know figures that onlookers do not.
        return known if viewer.side or known == question else None

    def declarer_for(self, viewer: Viewer) -> str | None:
        """The figure that waits for an order from this viewer, if any."""
        match = self._match
        name = None if match.question else match.awaited
        return name if name and viewer.plays(match.state[name].side) else None

    def _draft(self, viewer: Viewer) -> Draft | None:
        """The viewer's draft. It outlives a change that leaves the same order awaited."""
        match = self._match
        name = None if match.question else match.declarer
        drafting = name and (match.state.phase, name, match.turn.note, match.written(name))
        if self._drafting != drafting:
            self._drafting, self._drafts = drafting, {}
        if name is None or name != self.declarer_for(viewer):
            return None
        known = for_mover(match.known_to(viewer), name)
        draft = self._drafts.get(viewer)
        if draft and (draft.position is known or not draft.is_written):
            self._drafts[viewer] = draft.on(known)
        else:
            self._drafts[viewer] = opening_draft(match, known, name, viewer)
        return self._drafts[viewer]

    def _draft_shown_to(self, viewer: Viewer) -> Draft | None:
        """A viewer's own draft. Onlookers have the referee's, drawn up again by what they know."""
        if viewer != ONLOOKERS:
            return self._draft(viewer)
        draft, known = self._draft(REFEREE), self._match.known_to(viewer)
        if not draft or not {draft.order.figure, draft.order.target} <= {None, *known.figures}:
            return None
        order = self._match.side_log(viewer).memory().knows.of(draft.wanted)
        if order is None:
            return None
        return replace(draft, wanted=order, remarks=()).on(for_mover(known, order.figure))

    def commands(self, viewer: Viewer, spot: Spot | None) -> Sequence[Command]:
        """What the viewer may do at a spot or, with none, beside the order that is awaited."""
        system, known = self._match.system, self._match.log_for(viewer).position()
        if spot:
            return offers.commands_at(system, known, spot, viewer.is_referee)
        if self.declarer_for(viewer) is None:
            return ()
        signals = (
            Command(
                f"signal:{s.side}:{s.code}",
                f"Give the signal “{s.code}”",
                partial(record_all, facts=[s]),
            )
            for s in self._match.orders.awaited_signals(self._match.state)
            if viewer.plays(s.side)
        )
        sides = list(filter(viewer.plays, known.sides))
        return *system.editor.preliminaries(known, sides), *signals

    def own_draft(self, sender: Viewer) -> Draft:
        """The order that a viewer is putting together. Raises Refused if none is awaited."""
        if draft := self._draft(sender):
            return draft
        raise Refused("It is not your turn to give an order.")

    def amend(self, sender: Viewer, request: intents.Drafting) -> None:
        self._drafts[sender] = self.own_draft(sender).after(request)

    def drop_drafts(self) -> None:
        self._drafts = {}

    def note_a_rewind(self) -> None:
        """Give every side a new moment, since its log may be as long as it was before."""
        self._rewinds, self._views = self._rewinds + 1, {}
