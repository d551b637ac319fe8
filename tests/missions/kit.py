"""Random sidearms and kit, which the harness then finds in the order panel."""


def added(document, rng):
    figures = document["figure"]
    for sheet in figures:
        if rng.random() < 0.4:
            sheet["sidearm"] = rng.choice(["pistol", "revolver", {"base": "shotgun", "rounds": 2}])
        items = rng.choices(["grenade", "smoke grenade", "<b>ledger</b>"], k=rng.randint(0, 3))
        sheet["kit"] = [*sheet.get("kit", []), *items]
