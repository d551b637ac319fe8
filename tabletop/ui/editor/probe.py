"""The distance, cover and light between two points, which stays on the map while it is edited."""

from dataclasses import dataclass

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Stance
from tabletop.geometry.lamps import IN_WORDS
from tabletop.geometry.plane import Point, between
from tabletop.geometry.sight.cover import look
from tabletop.systems.protocol.marks import Ghost, Mark, Ray, Tag
from tabletop.text import percent, yards


@dataclass
class Probe:
    ends: tuple[Point, Point] | None = None
    shooter: Stance = "standing"
    target: Stance = "standing"

    def marks(self, position: AnyPosition) -> list[Mark]:
        if self.ends is None or self.ends[0] == self.ends[1]:
            return []
        start, end = self.ends
        bodies = position.body(start, self.shooter), position.body(end, self.target)
        view = position.terrain.remember(look, *bodies)
        cover = "no cover" if view.grade == "none" else f"{view.grade} cover"
        distance = yards(position.distance(start, end))
        text = f"{distance} · {cover} · {percent(view.silhouette.hidden)} hidden"
        carrier = next((each for each in position.figures.values() if each.at == end), None)
        sight = position.sight(*bodies, whose=carrier)
        if position.light != "lit":
            text += f" · {IN_WORDS[sight.light]}" + ("" if sight.is_light_enough else ", unseen")
        ray = Ray(view.eye[:2], end, "", "sight" if sight.is_detected else "blocked")
        return [ray, Ghost(start, ""), Ghost(end, ""), Tag(between(start, end, 0.5), text)]
