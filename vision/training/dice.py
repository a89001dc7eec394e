"""The kinds of dice that shops sell, each in about the share that the nets should expect."""

from dataclasses import replace

import numpy as np

from vision.reading import Array
from vision.render import material
from vision.render.die import Style, any_style
from vision.render.paint import WHITE, Rng, any_colour, colour


def _gold(rng: Rng) -> Array:
    return colour(rng.uniform(0.09, 0.16), rng.uniform(0.3, 0.8), rng.uniform(0.6, 1))


def _plain(style: Style, rng: Rng) -> Style:
    return style


def _translucent(style: Style, rng: Rng) -> Style:
    hue = rng.normal(0, 0.025) if rng.random() < 0.5 else rng.random()
    tint = colour(hue, 1 - 0.6 * rng.random() ** 3, rng.uniform(0.55, 1))
    pip = WHITE * rng.uniform(0.65, 1) if rng.random() < 0.9 else _gold(rng)
    pip += (tint - pip) * 0.5 * rng.random() ** 3  # the glow around it tints it
    style = replace(style, body=tint, pips=np.tile(pip, (7, 1)), clear=0, marble=0.012)
    style = replace(style, glass=rng.uniform(0.35, 0.95), gloss=rng.uniform(0.2, 1.2))
    if rng.random() < 0.35:  # a casino's: sharp edges and flush pips
        return replace(style, sphere=1.75, bevel=0.02, dimple=0, one_radius=style.pip_radius)
    return style


def _marbled(style: Style, rng: Rng) -> Style:
    vein = any_colour(rng) if rng.random() < 0.5 else style.body * rng.uniform(0.3, 1.3) + 0.15
    vein = style.body + (vein - style.body) * rng.uniform(0.4, 1)
    return replace(style, pattern=material.marbled, vein=vein)


def _glittering(style: Style, rng: Rng) -> Style:
    style = _translucent(style, rng) if rng.random() < 0.4 else style
    return replace(style, pattern=material.glittering, vein=(any_colour(rng) + rng.random()) / 1.6)


def _wooden(style: Style, rng: Rng) -> Style:
    body = colour(rng.uniform(0.05, 0.12), rng.uniform(0.2, 0.7), rng.uniform(0.3, 0.95))
    pips = np.tile(body * rng.uniform(0.05, 0.4) if body.max() > 0.5 else _gold(rng), (7, 1))
    style = replace(style, body=body, pips=pips, clear=0, gloss=style.gloss / 3)
    return replace(style, pattern=material.grained, vein=body * rng.uniform(0.55, 0.9))


def _unpainted(style: Style, rng: Rng) -> Style:
    if style.body.max() < 0.5:
        return style
    dents = np.tile(style.body * rng.uniform(0.68, 0.95), (7, 1))
    return replace(style, pips=dents, dimple=rng.uniform(0.8, 2), clear=0, marble=0.008, ring=0)


def _coloured_pips(style: Style, rng: Rng) -> Style:
    pips = np.array([colour(hue, 0.9, rng.uniform(0.3, 0.85)) for hue in rng.random(7)])
    return replace(style, body=WHITE * rng.uniform(0.8, 1), pips=pips, clear=0)


KINDS = {
    _plain: 0.54,
    _translucent: 0.2,
    _marbled: 0.08,
    _glittering: 0.04,
    _wooden: 0.04,
    _unpainted: 0.07,
    _coloured_pips: 0.03,
}


def any_dice(rng: Rng) -> Style:
    kind = list(KINDS)[rng.choice(len(KINDS), p=list(KINDS.values()))]
    style = kind(any_style(rng), rng)
    if kind is _unpainted:
        return style
    if rng.random() < 0.2:
        style = replace(style, wear=rng.uniform(0.2, 0.75))
    if rng.random() < 0.25:  # mother-of-pearl, whose bright patches are easily taken for pips
        style = replace(style, marble=rng.uniform(0.05, 0.25))
    if rng.random() < 0.25:
        style = replace(style, sheen=rng.uniform(0.1, 0.6))
    if rng.random() < 0.08:
        style = replace(style, ring=rng.uniform(0.4, 0.9))
    extra = rng.random()
    if extra < 0.09:  # makers put it on the 1 or on the 6, so the judge learns to waver
        return replace(style, logo=int(rng.choice([1, 6])))
    if extra < (0.4 if style.glass else 0.22):
        return replace(style, stamp=(_gold(rng), style.pips[2], any_colour(rng))[rng.integers(3)])
    return style
