"""Makes some of one side's figures unaware guards, some of them on patrol."""


def added(document, rng):
    width, height = document["map"]["size"]
    side = rng.choice(document["figure"])["side"]
    for figure in document["figure"]:
        if figure["side"] == side and rng.random() < 0.8:
            figure["unaware"] = True
            figure["facing"] = rng.randrange(360)
            figure["patrol"] = [
                [round(rng.uniform(1, width - 1), 1), round(rng.uniform(1, height - 1), 1)]
                for _ in range(rng.choice([0, 0, 1, 3]))
            ]
