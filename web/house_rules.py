"""Each house rule and combination in a line, for the new-game page and the rules page alike."""

SWITCHES = {
    "three_zeros_penalty": (
        "Three zeros",
        "A zero on the first throw of three turns in a row costs 1,000.",
    ),
    "steal": (
        "Stealing",
        "The next player may throw the dice of a zero. If they score, the lost points are theirs.",
    ),
    "last_die_bonus": (
        "Last die",
        "Two tries at the sixth die. A 1 or a 5 wins 500, and 500 more each time it is won.",
    ),
    "four_twos_wipe": ("Four 2s", "Four or more 2s in one throw wipe out your whole score."),
    "six_of_a_kind_wins": ("Six of a kind", "Six of a kind in one throw wins the game at once."),
    "one_die_per_combination": (
        "One die from each combination",
        "A combination scores in full when you set aside just one of its dice.",
    ),
}

# A name, and an example.
COMBINATIONS = {
    "three_ones": ("Three 1s", "111"),
    "four_of_a_kind": ("Four of a kind", "3333"),
    "five_of_a_kind": ("Five of a kind", "33333"),
    "six_of_a_kind": ("Six of a kind", "333333"),
    "run": ("The run", "123456"),
    "three_pairs": ("Three pairs", "224466"),
    "four_plus_pair": ("Four of a kind and a pair", "333366"),
    "two_triples": ("Two triples", "222666"),
}
