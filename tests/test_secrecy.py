"""What a side is told of a value follows from the marks on its fields."""

from dataclasses import dataclass

from tabletop.secrecy import UNSEEN, Acquaintance, Open, Own, Secret, WallNumber, Who, Whoever

CREW = Acquaintance("Crew", {"Ada": "Crew", "Bo": "Guards"}, ("Crew", "Guards"), {7: 0})


@dataclass(frozen=True)
class Grudge:
    against: Who
    since: int


@dataclass(frozen=True)
class Person:
    name: Open[Who]
    mood: Open[str] = ""
    wish: Own[str] = ""
    grudge: Open[Grudge | None] = None
    grudges: Open[tuple[Grudge, ...]] = ()
    added_later: int = 0


@dataclass(frozen=True)
class Knocked:
    door: WallNumber
    by: Whoever
    words: str = ""
    why: Secret[str] = ""


def test_a_field_without_a_mark_is_secret_even_from_its_own_side():
    assert CREW.of(Person("Ada", "calm", added_later=3)) == Person("Ada", "calm")


def test_an_own_field_is_known_to_that_figures_side_alone():
    assert CREW.of(Person("Ada", wish="tea")).wish == "tea"
    assert CREW.of(Person("Bo", wish="tea")).wish == ""


def test_an_unknown_name_takes_the_nearest_optional_value_or_item_with_it():
    seen, unseen = Grudge("Ada", 1), Grudge("Dov", 2)
    assert CREW.of(Person("Bo", grudge=unseen, grudges=(unseen, seen))) == Person(
        "Bo", grudges=(seen,)
    )
    assert CREW.of(unseen) is None and CREW.of(Person("Dov")) is None


def test_text_is_never_matched_against_a_name():
    assert CREW.of(Knocked(7, "Dov", "Dov", "spite")) == Knocked(0, UNSEEN, "Dov")


def test_nothing_is_told_of_a_wall_that_has_not_been_seen():
    assert CREW.of(Knocked(3, "Bo")) is None
