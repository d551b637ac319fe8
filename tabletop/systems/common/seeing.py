"""Who stands in the way of an attack."""

from collections.abc import Sequence

from tabletop.board.position import AnyPosition, Figure
from tabletop.geometry.sight.cover import Bystander, bystanders


def in_the_way(position: AnyPosition, viewer: Figure, target: Figure) -> Sequence[Bystander]:
    names = (name for name in position.bases() if name not in (viewer.name, target.name))
    others = {name: position.body_of(position[name]) for name in names}
    sight = position.sight(viewer, target)
    return bystanders(position.terrain, sight.look.eye, sight.target, others)
