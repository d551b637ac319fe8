"""Aiming and reloading."""

from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.facts import Aimed, Reloaded
from tabletop.systems.ballad.rules.limits import why_no_gun
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.tables import Tables


def aim_bonus(rules: Tables, shooter: Fighter, phases: int) -> int:
    aim, skill = rules.aim, shooter.stats.proficiency
    if shooter.gun.ease_of_aim:
        return aim.bonus * min(phases, aim.eased_phases)
    if skill < aim.beginner_below:
        return max(0, min(aim.bonus * min(phases, aim.eased_phases), aim.beginner_cap - skill))
    return aim.bonus * min(phases, aim.phases)


def phases_aimed(shooter: Fighter, target: str) -> int:
    aim = shooter.aim
    return aim.phases if aim and aim.target == target and not shooter.plan.moves else 0


def aim(referee: Referee, shot: Shot) -> None:
    shooter = referee.state[shot.shooter]
    phases = phases_aimed(shooter, shot.target) + 1
    referee.record(Aimed(shot, phases, aim_bonus(referee.state.rules, shooter, phases)))


def reload(referee: Referee, name: str) -> None:
    fighter = referee.state[name]
    if fighter.loading + 1 >= fighter.gun.load:
        referee.record(Reloaded(name, fighter.gun.rounds, 0))
    else:
        referee.record(Reloaded(name, fighter.ammo, fighter.loading + 1))


def best_pool(position: Firefight, fighter: Fighter) -> int:
    """The largest pool that this figure could reach by aiming."""
    if why_no_gun(position, fighter):
        return 0
    return fighter.stats.proficiency + aim_bonus(position.rules, fighter, 100) - fighter.pain
