"""One firefight, with Dov behind a wall and something different about him each time."""

from tests.support import figure, scenario, wall

SECRETS = {
    "none": ({}, {}),
    "absent": None,
    "elsewhere": ({"at": [34, 17]}, {}),
    "quicker": ({"adr": 12}, {}),
    "tied with Ada": ({"adr": 8}, {}),
    "armed": ({"weapon": "carbine", "proficiency": 12}, {}),
    "on Ada’s path": ({"at": [22, 6]}, {}),
    "hidden in plain sight": ({"at": [10, 10], "hidden": True}, {}),
    "moving": ({}, {"path": [[30, 16], [33, 16]], "end_stance": "prone"}),
    "opening a door": ({}, {"door": [31, 14]}),
}


def behind_a_wall(secret):
    figures = [figure("Ada", (15, 8), proficiency=5), figure("Bo", (15, 18), adr=9, tou=20)]
    orders = [{"figure": "Ada", "phase": n, "action": "shoot", "target": "Bo"} for n in (1, 2, 3)]
    if SECRETS[secret]:
        sheet, order = SECRETS[secret]
        figures.append({**figure("Dov", (30, 14), adr=5), **sheet})
        orders.append({"figure": "Dov", **order})
    walls = [wall((20, 4), (20, 20)), wall((31, 13), (31, 15), door=True)]
    return scenario(*figures, walls=walls, size=(40, 20), options={"fog": True}, order=orders)


def play_on(match, phases=1, until=None):
    if until is None:
        match.play(phases)
        return match
    match.begin_phase()
    while match.declarer != until:
        match.declare_unattended(match.declarer)
    return match
