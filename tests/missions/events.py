"""Random arrivals and events."""

from tabletop.board.events import THENS, WHENS


def added(document, rng):
    figures, (width, height) = document["figure"], document["map"]["size"]
    for sheet in figures[2:]:
        if rng.random() < 0.3 and not sheet.get("captive"):
            sheet["arrives"] = rng.choice([1, 2, 2, "event", "event"])
    doors = [wall for wall in document.get("wall", []) if wall.get("door")]
    for number, door in enumerate(doors):
        door.setdefault("name", f"door {number}")
    x, y = rng.uniform(0, width), rng.uniform(0, height)
    values = {
        "round": [1, 2],
        "zone": [[[x - 4, y - 4], [x + 4, y - 4], [x + 4, y + 4], [x - 4, y + 4]]],
        "figure": [sheet["name"] for sheet in figures],
        "door": [door["name"] for door in doors],
        "side": [sheet["side"] for sheet in figures],
        "words": ["A <b>bell</b> rings."],
        "light": ["lit", "dim", "dark", "black"],
        "doctrine": ["hold", "advance", "rush"],
    }

    def clause(kinds):
        keys = [key for key, kind in kinds.items() if values[kind.takes]]
        key = rng.choice([key for key in keys if key != "win" or rng.random() < 0.2])
        side = {"side": rng.choice(values["side"])} if "{side}" in kinds[key].words else {}
        return {key: rng.choice(values[kinds[key].takes]), **side}

    document["event"] = [
        {"when": clause(WHENS), "then": [clause(THENS) for _ in range(rng.randint(1, 3))]}
        for _ in range(rng.randint(0, 5))
    ]
    for sheet in figures:
        if sheet.get("arrives") == "event":
            document["event"].append({"when": clause(WHENS), "then": [{"arrive": sheet["name"]}]})
