"""Locked and secret doors, and their keys, added at random."""


def added(document, rng):
    doors = [wall for wall in document.get("wall", []) if wall.get("door")]
    for number, door in enumerate(doors):
        name = door.setdefault("name", f"door {number}")
        door["locked"] = not door.get("open") and rng.random() < 0.5
        door["secret"] = rng.random() < 0.3
        if door["locked"] and rng.random() < 0.5:
            sheet = rng.choice(document["figure"])
            sheet["kit"] = [*sheet.get("kit", []), f"{name} key"]
