"""Who and what stands in the way of an attack."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop.board.position import AnyPosition, Figure
from tabletop.geometry.sight.cover import Bystander, bystanders
from tabletop.systems.protocol.display import Assessment


def with_profile(
    position: AnyPosition, shown: Assessment, attacker: str, target: str
) -> Assessment:
    """An assessment with the side view of its attack."""
    return replace(shown, profile=position.sight(position[attacker], position[target]).profile)


def in_the_way(position: AnyPosition, viewer: Figure, target: Figure) -> Sequence[Bystander]:
    names = (name for name in position.bases() if name not in (viewer.name, target.name))
    others = {name: position.body_of(position[name]) for name in names}
    sight = position.sight(viewer, target)
    return bystanders(position.terrain, sight.look.eye, sight.target, others)
