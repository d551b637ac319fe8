"""The gate: the one place where views of a game are handed out and intents are carried out."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from tabletop.board.commands import call_a_draw
from tabletop.board.facts import Habituated, Seated
from tabletop.board.knowledge import Viewer
from tabletop.board.landscaping import draw
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import MAX_NAME, AnyScenario
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Choice, Decision, Rule
from tabletop.engine.run import Answer, Question
from tabletop.errors import Refused
from tabletop.session import intents, lines_of_play, offers
from tabletop.session.intents import Intent, Request, Spot
from tabletop.session.log import Log
from tabletop.session.match import Match, Thought
from tabletop.session.view import AnyView
from tabletop.session.viewing import Views
from tabletop.systems.protocol.display import Form, Offer
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import AnySystem

MOST_ENTRIES = 2**32
"""More than any journal has, so that one number can count both its entries and changes to plans."""


class Session:
    """A game in play. Whoever holds it is the host, and hands out `Spectator`s and `Player`s."""

    def __init__(self, match: Match) -> None:
        self.match = match
        """For saving and for the command line. No client uses it."""
        self._views = Views(match)
        self._plan_changes = 0
        self._stops_for: Viewer | None = None
        """Whoever is having the phase resolved one step at a time."""
        self._holds_for: Viewer | None = None
        """Whoever has said that everyone else holds, until all those orders are given."""
        self._asked_in: int | None = None
        """The phase of the last intent, if play has gone on from there."""

    @classmethod
    def of(cls, scenario: AnyScenario, seed: int | None = None) -> "Session":
        """A new game. Raises BadInput if a sheet does not fit the tables."""
        return cls(Match(scenario, seed))

    def begin(self, thinks_apart: bool = False) -> None:
        """Play on to the first thing that somebody has to decide.

        With `thinks_apart`, play also stops at each of the tactician's orders from now on. The
        host then runs the `thought`, and calls `conclude`.
        """
        self.match.thinks_apart |= thinks_apart
        if self.match.state.figures:
            self.match.begin_phase()
            self.match.let_doctrines_declare()

    def spectator(self, viewer: Viewer) -> "Spectator":
        return Spectator(self, viewer)

    def player(self, viewer: Viewer) -> "Player":
        return Player(self, viewer)

    # What the host needs, to keep the game and to know whom to hand it to

    @property
    def scenario(self) -> AnyScenario:
        return self.match.scenario

    @property
    def revision(self) -> int:
        """A number that changes with the game. Undoing a change brings the earlier one back."""
        return self._plan_changes * MOST_ENTRIES + self.match.journal.cursor

    def has_changed_since(self, revision: int) -> bool:
        """Whether anyone has changed the game. What the app does by itself is no change."""
        journal = self.match.journal
        number, (plan_changes, cursor) = journal.cursor, divmod(revision, MOST_ENTRIES)
        while number > cursor and journal.entries[number].joined:
            number = journal.entries[number].parent
        return (plan_changes, cursor) != (self._plan_changes, number)

    @property
    def can_undo(self) -> bool:
        return self.match.journal.can_undo

    @property
    def can_redo(self) -> bool:
        return self.match.journal.can_redo

    @property
    def is_asking(self) -> bool:
        return self.match.question is not None

    @property
    def awaited(self) -> str | None:
        return self.match.awaited

    @property
    def is_thinking(self) -> bool:
        """Whether play has stopped for one of the tactician's orders."""
        return self.match.thinker is not None

    def thought(self) -> Thought:
        """The search for that order. It is good for this revision only."""
        assert self.match.thinker
        return self.match.thought(self.match.thinker)

    def conclude(self, thought: Thought) -> None:
        """Give that order and play on, as part of whatever was done last."""
        match = self.match
        assert match.thinker
        with match.together(with_last=True):
            match.declare_unattended(match.thinker, thought)
            self._hold_the_rest()
            self._play_to_a_decision()

    @property
    def awaited_side(self) -> str | None:
        return self.match.position[who].side if (who := self.awaited) else None

    @property
    def warnings(self) -> list[str]:
        """What did not survive loading."""
        return self.match.misfits()

    def together(self) -> AbstractContextManager[None]:
        """Make all the intents that are sent inside it one undo."""
        return self.match.together()

    # For its clients

    def view(self, viewer: Viewer) -> AnyView:
        return self._views.view(viewer, self.revision)

    def commands(self, viewer: Viewer, spot: Spot | None) -> Sequence[Command]:
        return self._views.commands(viewer, spot)

    # Intents

    def receive(self, intent: Intent) -> None:
        """Carry an intent out, as one undo. Raises TabletopError if it is refused."""
        sender, request, match = intent.sender, intent.request, self.match
        if intent.moment != self._views.moment(sender):
            raise Refused("The game has moved on since then. Look again.")
        if not (sender.is_referee or sender.side):
            raise Refused("Onlookers cannot play.")
        if isinstance(request, intents.Refereeing) and not sender.is_referee:
            raise Refused("Only the referee may do that.")
        if isinstance(request, intents.Drafting):
            self._views.amend(sender, request)
        elif isinstance(request, intents.Keeping):
            self._keep(sender, request)
        elif isinstance(request, intents.Rewinding):
            self._rewind(request)
            self._holds_for = self._asked_in = None
        else:
            with match.together():
                self._asked_in = match.state.phase
                self._carry_out(sender, request)
                self._hold_the_rest()
                self._play_to_a_decision()

    def _keep(self, sender: Viewer, request: intents.Keeping) -> None:
        named = request.plan if isinstance(request, intents.KeepPlan) else request
        if not sender.plays(named.side):
            raise Refused("A side keeps only its own plans.")
        plans = {(plan.side, plan.name): plan for plan in self.match.plans}
        plans.pop((named.side, named.name), None)
        if isinstance(request, intents.KeepPlan):
            if not named.name.strip() or len(named.name) > MAX_NAME:
                raise Refused(f"A plan needs a name, of at most {MAX_NAME} letters.")
            plans[named.side, named.name] = request.plan
        if (kept := tuple(plans.values())) != self.match.plans:
            self.match.plans, self._plan_changes = kept, self._plan_changes + 1

    def _hold_the_rest(self) -> None:
        """Give the orders of those who have been told to hold, as far as the next thought."""
        match, sender = self.match, self._holds_for
        while sender and (name := self._views.declarer_for(sender)):
            match.declare_unattended(name)
        if not (sender and match.thinker and sender.plays(match.state[match.thinker].side)):
            self._holds_for = None

    def _play_to_a_decision(self) -> None:
        """Begin the next phase if this one has ended, and play any that needs no new order."""
        match = self.match
        while True:
            match.begin_phase()
            match.let_doctrines_declare(is_stepping=self._stops_for is not None)
            is_new = self._asked_in not in (None, match.state.phase)
            is_idle = is_new and not (self.awaited or self.is_thinking or self._stops_for)
            if not (is_idle and match.system.rules.plays_on(match.state)):
                return
            self._asked_in = match.state.phase
            self._resolve()

    def _own_question(self, sender: Viewer) -> Question:
        if (question := self.match.question) and self._views.question(sender):
            return question
        raise Refused("There is no question for you to answer.")

    def _rewind(self, request: intents.Rewinding) -> None:
        journal = self.match.journal
        match request:
            case intents.Undo():
                journal.undo()
            case intents.Redo():
                journal.redo()
            case intents.GoToPhase(phase):
                journal.go_to(lines_of_play.start_of_phase(self.match, phase))
            case intents.GoToLine(key) if key in journal.leaves():
                journal.go_to(key)
            case _:
                raise Refused("There is no such line of play.")
        self._views.note_a_rewind()

    def _carry_out(self, sender: Viewer, request: Request) -> None:
        match, rulings = self.match, self.match.system.rulings
        match request:
            case intents.Declare(rest_hold=True) if self.is_thinking and sender.is_referee:
                self._holds_for = sender
            case intents.Declare(rest_hold):
                draft = self._views.own_draft(sender)
                match.declare(draft.order, sender, preface=draft.preface)
                self._views.drop_drafts()
                self._holds_for = sender if rest_hold else None
            case intents.Resolve(one_step):
                self._stops_for = sender if one_step else None
                self._resolve()
            case intents.Choose() | intents.Roll():
                self._go_on(match.answer(self._answer(self._own_question(sender), request)))
            case intents.SetHabit(habit):
                if not isinstance(choice := self._own_question(sender), Choice):
                    raise Refused("The open question is a roll.")
                self._do(offers.Noting(Habituated(choice.who, choice.key, habit, choice.topic)))
            case intents.Take(spot=spot):
                self._do(offers.rule_of(self.commands(sender, spot), request))
            case intents.Adopt(side, orders, idle, expected):
                ours = {f.name for f in match.state.figures.values() if f.side == side}
                if not sender.plays(side) or not {*idle, *(o.figure for o in orders)} <= ours:
                    raise Refused("A side adopts orders only for its own figures.")
                self._views.drop_drafts()
                adoption = match.orders.adoption(match.state, side, orders, idle, expected)
                self._do(offers.Noting(adoption))
            case intents.Place(name, at) if name in match.state.figures:
                self._do(partial(rulings.relocate, name=name, at=at))
            case intents.Place(name):
                raise Refused(f"There is no figure called {name}.")
            case intents.Draw(what, points):
                self._do(partial(draw, what=what, points=points))
            case intents.Enlist(sheet):
                values = vars(replace(sheet, arrives=None))
                self._do(partial(rulings.join, values=values, at=sheet.at))
            case intents.SetSeats(seats):
                for side, seat in seats.items():
                    match.system.rules.check_doctrine(seat.doctrine, side)
                for side in (s for s in match.state.sides if s in seats):
                    if seats[side] != match.state.seats[side]:
                        self._do(offers.Noting(Seated(side, seats[side])))
            case intents.ChangeRules(rules, changes):
                self._do(partial(rulings.change_rules, rules=rules, changes=changes))
            case intents.Overrule(entry, answer, value):
                match.overrule(entry, answer, value)
                self._views.note_a_rewind()
            case intents.CallADraw():
                self._do(call_a_draw)

    def _answer(self, question: Question, request: intents.Choose | intents.Roll) -> Answer:
        if isinstance(question, Choice) and isinstance(request, intents.Choose):
            return Decision(question, request.key)
        if not (isinstance(question, Dice) and isinstance(request, intents.Roll)):
            raise Refused("That question is not the one being asked.")
        if request.value is not None:
            return Throw(question, request.value, request.faces)
        run = self.match.attempt
        throw = self.match.app_roll(question, run) if run else None
        assert throw is not None
        return throw

    def _do(self, rule: Rule[AnyPosition]) -> None:
        match = self.match
        if isinstance(rule, offers.Noting):
            was_asking = match.question is not None
            match.do_in_passing(rule)
            self._go_on(was_asking and match.question is None)
        else:
            match.do(rule)

    def _go_on(self, has_finished_step: bool) -> None:
        if has_finished_step and self._stops_for is None:
            self._resolve()

    def _resolve(self) -> None:
        match, reader = self.match, self._stops_for
        while match.step():
            if reader and match.log_for(reader).has_lines(match.journal.cursor):
                break
            # The unaware are asked for no order, so nothing else would stop their phases.
            if match.next.stage is None and not any(f.is_aware for f in match.state.fighting()):
                break


class Spectator:
    """A client that can only look. All that it returns is known to its viewer."""

    def __init__(self, session: Session, viewer: Viewer) -> None:
        self._session, self.viewer = session, viewer

    @property
    def view(self) -> AnyView:
        return self._session.view(self.viewer)

    @property
    def log(self) -> Log:
        """The view's log with the position before and after each line, to animate and to print."""
        return self._session.match.log_for(self.viewer)

    @property
    def system(self) -> AnySystem:
        return self._session.match.system

    @property
    def picture(self) -> bytes:
        """The map's picture. It is no part of a view, since fog must be painted over it."""
        return self._session.scenario.picture

    def lines_of_play(self) -> list[lines_of_play.LineOfPlay]:
        """The referee's alone, since their endings would tell a side what it has not seen."""
        return lines_of_play.listed(self._session.match) if self.viewer.is_referee else []


class Player(Spectator):
    """A client that can also send intents."""

    def send(self, request: Request, moment: str | None = None) -> None:
        """Raises TabletopError if it is refused. `moment` is by default that of the view now."""
        self._session.receive(Intent(self.viewer, moment or self.view.moment, request))

    def offers_at(self, spot: Spot) -> tuple[Offer, ...]:
        return offers.offers_of(self._session.commands(self.viewer, spot))

    def form(self, key: tuple[str, ...], spot: Spot | None = None) -> Form:
        """Raises Refused if there is no such offer."""
        return offers.form_of(self._session.commands(self.viewer, spot), key)
