"""Allies, neutrals, captives, goals and figures' own doctrines, added at random."""


def added(document, rng):
    figures, (width, height) = document["figure"], document["map"]["size"]
    sides = list(dict.fromkeys(figure["side"] for figure in figures))
    if len(sides) > 2:
        stand = rng.choice([{}, {"neutral": True}, {"allies": [sides[0]]}])
        entries = document.setdefault("side", [])
        if not (entry := next((each for each in entries if each["name"] == sides[2]), None)):
            entries.append(entry := {"name": sides[2]})
        entry.update(stand)
    for figure in figures:
        if rng.random() < 0.15:
            figure["doctrine"] = rng.choice(["player", "hold", "advance", "rush"])
    goals = document.setdefault("objective", [])
    if rng.random() < 0.6:
        captive = rng.choice(figures)
        captive["captive"] = True
        zone = [[0, 0], [width / 4, 0], [width / 4, height / 3], [0, height / 3]]
        rescue = {"goal": "rescue", "side": sides[0], "figure": captive["name"], "points": zone}
        goals.append(rescue)
    for goal in ("defeat", "protect"):
        if rng.random() < 0.25:
            name = rng.choice(figures)["name"]
            goals.append({"goal": goal, "side": rng.choice(sides[:2]), "figure": name})
    return document
