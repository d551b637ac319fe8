"""Small encounters with scripted dice. Names from A, C, E and so on are Delvers."""

from tabletop.files.schema import read
from tabletop.session.match import Match
from tests.support import Scripted, scenario

DELVERS, KEEPERS = (6, 1), (1, 6)
"""The reaction rolls with which each acts first."""


def fighter(name, x, y=10, **sheet):
    side = "Delvers" if ord(name[0]) % 2 else "Keepers"
    return {"name": name, "side": side, "at": [x, y], "hp": 10, **sheet}


def setting(size=(300, 40), **more):
    options = {"surprise": False, "sighting": False, **more.pop("options", {})}
    return {"system": "petal-throne", "size": size, "options": options, **more}


def unscripted(*figures, seed=1, **more):
    return Match(scenario(*figures, **setting(**more)), seed)


class Fight(Scripted):
    """Nobody rolls for surprise or sighting unless the options say so."""

    def __init__(self, *figures, **more):
        super().__init__(*figures, **setting(**more))

    def until_orders(self, *answers):
        self.begin_phase()
        self.script, self.asked = list(answers), []
        while not self.declarer:
            assert self.step()
        assert not self.script, f"answers were left over: {self.script}"
        return self

    def order(self, name, **keys):
        return read(self.system.order, {"figure": name, **keys})

    def round(self, *answers, **orders):
        """Play to the end of the round. Those without an order hold."""
        self.begin_phase()
        self.script, self.asked = list(answers), []
        while self.turn.stage is not None:
            if name := self.declarer:
                self.declare(self.order(name, **orders.pop(name, {})))
            else:
                assert self.step()
        assert not self.script, f"answers were left over: {self.script}"
        self.unasked = list(orders)
        return self

    def preview(self, name, pointed_at=None, **keys):
        return self.system.editor.preview(self.state, self.order(name, **keys), pointed_at)


def strike(target, **more):
    return {"action": "strike", "target": target, **more}


def cast(spell, target, **more):
    return {"action": "cast", "spell": spell, "target": target, **more}
