"""Ready-made rules: whole games from published sheets, and point tables alone."""

from dataclasses import dataclass, replace

from scorekeeper.rules.house import Points, Rules
from scorekeeper.wording import has, say

PLAIN = Points(run=0, three_pairs=0, four_plus_pair=0, six_of_a_kind_is_pairs=False)
DOUBLING = replace(PLAIN, four_of_a_kind="2x", five_of_a_kind="4x", six_of_a_kind="8x", run=1500)

# By the name that `--preset` takes, which never changes.
POINT_TABLES = {
    "Ten Thousand": Points(),
    "Ten Thousand, three pairs 1,500": Points(
        three_pairs=1500, four_plus_pair=1500, six_of_a_kind_is_pairs=False
    ),
    "Farkle, boxed game": Points(300, 1000, 2000, 3000, 1500, 1500, 1500, 2500, False),
    "Farkle, three 1s 1,000": Points(1000, 1000, 2000, 3000, 1500, 1500, 1500, 2500, False),
    "Farkle, multiples": Points(1000, "2x", "3x", "4x", 1500, 1500, 0, 0, False),
    "Farkle, multiples and two triples": Points(1000, "2x", "3x", "4x", 1500, 1500, 0, 2500, False),
    "Farkle, doubling": Points(1000, "2x", "4x", "8x", 1500, 750, 0, 0, False),
    "Greed, singles and triples": Points(1000, 0, 0, 0, 0, 0, 0, 0, False),
}


@dataclass(frozen=True)
class Sheet:
    """A published game. Its name, and a note on what its sheet leaves open, are in the wording."""

    code: str
    source: str
    rules: Rules

    @property
    def name(self) -> str:
        return say(f"presets.{self.code}.name")

    @property
    def note(self) -> str:
        return say(key) if has(key := f"presets.{self.code}.note") else ""


SHEETS = (
    Sheet(
        "farkle",
        "https://www.reference.com/hobbies-games/scoring-work-farkle-a1a8f6bf502af85",
        Rules(opening_score=500, ending="one_more_turn", points=POINT_TABLES["Farkle, boxed game"]),
    ),
    Sheet(
        "party",
        "http://www.partygamecentral.com/gametmpstd.php?gnm=67",
        Rules(
            opening_score=500,
            six_of_a_kind_wins=True,
            ending="first",
            points=replace(PLAIN, run=3000, three_pairs=1500),
        ),
    ),
    Sheet(
        "zilch",
        "http://zilch.playr.co.uk/rules.php",
        Rules(
            ending="one_more_turn",
            minimum_bank=300,
            three_zeros_penalty=True,
            three_zeros_cost=500,
            three_zeros_any_throw=True,
            points=replace(DOUBLING, three_pairs=1500, four_plus_pair=1500, nothing=500),
        ),
    ),
    Sheet(
        "kingdom_come",
        "https://kingdomcomedeliverance.wiki.gg/wiki/Farkle",
        Rules(target=4000, ending="first", points=replace(DOUBLING, low_run=500, high_run=750)),
    ),
    Sheet(
        "zehntausend",
        "https://zehntausend.damm-media.de/spielregeln.php?level=hard",
        Rules(
            minimum_bank=500,
            confirm_score=500,
            points=Points(1000, "+1000", "+2000", "+3000", 1500, 1500, 0, 0, False),
        ),
    ),
    Sheet(
        "take_over",
        "https://de.411answers.com/a/was-sind-die-regeln-fuer-das-spiel-mit-10-000-wuerfeln.html",
        Rules(
            opening_score=1000,
            take_over=True,
            take_over_once_opened=True,
            points=replace(DOUBLING, three_pairs=750),
        ),
    ),
    Sheet(
        "diez_mil",
        "https://github.com/kevod1997/anotador-juegos/blob/69f61b59ef/docs/rules.md",
        Rules(
            dice=5,
            six_of_a_kind_wins=True,
            ending="first",
            points=replace(PLAIN, low_run=500, high_run=500),
        ),
    ),
    Sheet(
        "zonk",
        "https://www.andrews.edu/~bidwell/427/java/zonk.html",
        Rules(dice=5, points=replace(PLAIN, five_of_a_kind="10x", low_run=1500, high_run=1500)),
    ),
    Sheet(
        "dutch",
        "https://www.rork.nl/blog/rules-dice-game-farkle",
        Rules(
            opening_score=1000,
            minimum_bank=350,
            must_throw_hot_dice=True,
            last_die_tries=3,
            ending="one_more_turn",
            points=replace(DOUBLING, run=Points.run, three_pairs=Points.three_pairs),
        ),
    ),
    Sheet(
        "greedy",
        "http://janbroussard.com/Greedy.html",
        Rules(dice=5, opening_score=600, ending="one_more_turn", points=PLAIN),
    ),
    Sheet(
        "dice_10000",
        "https://en.wikipedia.org/wiki/Dice_10000",
        Rules(points=replace(DOUBLING, three_pairs=1000, full_house=1500)),
    ),
    Sheet(
        "dix_mille",
        "https://fr-academic.com/dic.nsf/frwiki/5271",
        Rules(
            opening_score=500,
            ending="exact",
            must_throw_hot_dice=True,
            nothing_costs=1000,
            six_of_a_kind_wins=True,
            only_ones_win=True,
            points=replace(
                PLAIN, six_of_a_kind="10x", run=1200, low_run=600, high_run=600, three_pairs=600
            ),
        ),
    ),
)


def preset(name: str) -> Rules | None:
    """A whole game, or our own with another point table, by its name in any case."""
    games = {sheet.name: sheet.rules for sheet in SHEETS}
    tables = {title: Rules(points=points) for title, points in POINT_TABLES.items()}
    return {key.casefold(): rules for key, rules in (games | tables).items()}.get(name.casefold())
