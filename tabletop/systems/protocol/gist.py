"""What a line of the log adds to the story, as plain data. `session/story.py` puts it together."""

from dataclasses import dataclass
from typing import Literal

Weight = Literal["routine", "plain", "notable", "decisive"]
"""The routine is folded away. Hits and discoveries are notable, and a fall is decisive."""

Part = Literal["news", "order", "hold", "move", "lead-up", "attack", "result", "harm", "aftermath"]
"""The part that a line plays.

| Part | Is told |
| --- | --- |
| news | By itself |
| order | While it is the latest, and then under its figure's attack or move |
| hold | In one line with everyone else's |
| move | In one line with the rest of its figure's move |
| lead-up | Under the next attack that its figure makes or suffers |
| attack | As who hits or misses whom |
| result | Under the last attack, whose target and success it may change |
| harm | Under the attack that hit its figure |
| aftermath | Under the last attack, or the last on its target if it has one |
"""


@dataclass(frozen=True)
class Gist:
    """A line's part in the story, and the few words in which it is told there."""

    part: Part = "news"
    headline: str = ""
    """A few words with no coordinates, if the line's own words or an attack's will not do."""
    note: str = ""
    """A short second line."""
    weight: Weight = "plain"
    by: str = ""
    """Who attacks. Empty for someone unseen."""
    target: str = ""
    """Whom an attack, a result or news falls on. Empty for someone unseen.

    For an order, it is the attacker whom the order defends against.
    """
    hits: bool | None = None
    """None while the attack is still to be rolled."""
    cause: str = ""
    """What a fall is put down to, such as “Hal’s Covering Fire”."""
    fate: Literal["down", "dead"] | None = None
    """For a fall that may take its figure out of the reader's sight."""
    gait: str = "moves"
    """The verb for a move of several legs."""
    plural: str = ""
    """For news of `target` that may come of several in a row: the words that follow their names."""


ROUTINE = Gist(weight="routine")
NOTABLE = Gist(weight="notable")
DECISIVE = Gist(weight="decisive")
ORDER, HOLD, MOVE = Gist("order"), Gist("hold"), Gist("move")
LEAD_UP, AFTERMATH = Gist("lead-up"), Gist("aftermath")
