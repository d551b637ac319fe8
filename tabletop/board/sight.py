"""What one figure sees of another: whether it is detected, and how much cover it has."""

from dataclasses import dataclass

from tabletop.geometry.lamps import Light
from tabletop.geometry.sight.cover import Cover, Look, look
from tabletop.geometry.sight.light import is_light_enough
from tabletop.geometry.sight.profile import Profile, profile
from tabletop.geometry.sight.quick_reject import is_walled_off
from tabletop.geometry.sight.silhouette import Body, Eye
from tabletop.geometry.terrain import Terrain
from tabletop.memo import altered


@dataclass(slots=True)
class Sight:
    """Detection and cover are asked apart, and each is worked out only when it is wanted."""

    terrain: Terrain
    viewer: Body
    target: Body
    exposed_eyes: tuple[Eye, ...] = ()
    """Where the target has put its own eye to attack. Whoever sees one can attack it in turn."""
    light: Light = "lit"
    """At the target."""
    is_looking: bool = True
    """False if the viewer has its back to the target, and is not one to look round."""

    @property
    def is_light_enough(self) -> bool:
        return is_light_enough(self.terrain, self.light, self.viewer.at, self.target.at)

    @property
    def is_detected(self) -> bool:
        if self.light != "lit" and not self.is_light_enough:
            return False
        if not self.is_looking or is_walled_off(self.terrain, self.viewer.at, self.target.at):
            return False
        is_bare = not (self.terrain.walls or self.terrain.smoke) and self.terrain.relief.is_flat
        return is_bare or self.look.grade != "full"

    @property
    def look(self) -> Look:
        """From the viewer's best eye, which may lean."""
        return self.terrain.remember(_best_look, self.viewer, self.target, self.exposed_eyes)

    @property
    def cover(self) -> Cover:
        return self.look.cover

    @property
    def profile(self) -> Profile | None:
        """The line of sight from the side. None on a map without height."""
        if self.terrain.relief.is_flat:
            return None
        return profile(self.terrain, self.viewer.at, self.look.eye, self.target)


def _best_look(terrain: Terrain, viewer: Body, target: Body, eyes: tuple[Eye, ...]) -> Look:
    if not eyes:
        return look(terrain, viewer, target)
    # A target's own eye matters only if nothing else of it shows.
    if (plain := terrain.remember(_best_look, viewer, target, ())).grade != "full":
        return plain
    for x, y, height in eyes:
        over_base = height - terrain.relief.elevation(target.at)
        seen = look(terrain, viewer, altered(target, eye=over_base), (x, y))
        if seen.grade != "full":
            return seen
    return plain
