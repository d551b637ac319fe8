"""Taking a bullet for a friend."""

from tabletop.geometry.plane import reaches
from tabletop.systems.ballad.rules.declarations import Shield, Shot
from tabletop.systems.ballad.rules.facts import Volunteered
from tabletop.systems.ballad.rules.flight import screen
from tabletop.systems.ballad.rules.limits import within_half_mob, within_third_of_mob
from tabletop.systems.ballad.rules.rolls import adr_test
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee


def is_near_enough(friend: Fighter) -> bool:
    """Whether the figure's move is the short, Hasty one that it takes to step in."""
    plan = friend.plan
    return plan.is_hasty and plan.moves and within_half_mob(friend, plan.cost)


def could_shield(position: Firefight, friend: Fighter, shot: Shot) -> bool:
    # A declared bystander who stays in the way is hit for certain, and gains no 50/50 by asking.
    in_the_way = (each.name for group in (shot.shields, shot.bystanders) for each in group)
    is_new = friend.name not in (shot.target, shot.shooter, *in_the_way)
    target = position[shot.target]
    is_at_a_friend = (
        shot.kind == "declared" and position.are_allies(target, friend) and target.is_fighting
    )
    if not (is_near_enough(friend) and is_new and is_at_a_friend):
        return False
    return reaches(screen(position, shot, friend).hidden, position.terrain.measures.bystander_share)


def may_make_certain(friend: Fighter) -> bool:
    return within_third_of_mob(friend, friend.plan.cost)


def volunteer(referee: Referee, name: str, shot: Shot, with_test: bool) -> Shot:
    """Have a friend step in to take the bullet, and return the shot's new terms."""
    silhouette = screen(referee.state, shot, referee.state[name])
    for_certain = with_test and adr_test(referee, name, shot.shooter)
    shield = Shield(name, silhouette.locations(silhouette.grade), for_certain)
    referee.record(Volunteered(shot.shooter, shield, with_test))
    shielded = referee.state[shot.shooter].plan.shot
    assert shielded is not None
    return shielded
