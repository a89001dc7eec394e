"""Ray-traces one die: a cube cut by a sphere, with dimpled pips.

Lengths on the die are in half sides. The camera looks along -z; x is right and y is down.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Array
from vision.render import material
from vision.render.paint import BLACK, WHITE, Rng, any_colour, blur, colour, noise, paste

CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], np.float32)
UP = np.array([0, 0, 1], np.float32)
REACH = 1.8  # a sprite's half width: just past the cube's corner
REFRACTION = 1.5  # the index of clear plastic


@dataclass(frozen=True)
class Style:
    """What one set of dice is made of."""

    body: Array
    pips: Array  # a colour for each face, indexed by the face
    pip_radius: float = 0.2
    one_radius: float = 0.2
    spacing: float = 0.52
    six_spacing: tuple[float, float] = (0.5, 0.55)
    sphere: float = 1.55  # 1.41 makes round faces and 1.73 sharp corners
    bevel: float = 0.15
    gloss: float = 0.3
    dimple: float = 0.6
    clear: float = 0.0  # a milky die, whose far pips show faintly
    marble: float = 0.0
    ring: float = 0.0  # bird's-eye pips have a ring of the body's colour
    straight_two: bool = False
    stamp: Array | None = None  # the colour of a name or a serial number printed among the pips
    logo: int = 0  # the face that has one in place of its pips
    glass: float = 0.0  # the share of the light that goes through a translucent die
    pattern: Callable[[Array, Rng], Array] | None = None  # where the body has the `vein`'s colour
    vein: Array | None = None
    wear: float = 0.0  # the most of a pip's paint that has gone
    sheen: float = 0.0  # the brightest that a lamp or a window is mirrored in a flat face


@dataclass(frozen=True)
class Light:
    direction: Array  # toward the lamp, in the table's frame
    ambient: float = 0.65
    shadow: float = 0.4
    softness: float = 0.12  # of the shadow's edge, in die widths


@dataclass(frozen=True)
class Sprite:
    paint: Array
    alpha: Array
    top_face: Array  # where the top face is
    top_pips: Array  # and where its pips are
    top_offset: Array  # pixels from the sprite's centre to the top face's
    through: Array  # the share of the table's colour that adds to the paint


def any_style(rng: Rng) -> Style:
    kind = rng.random()
    dark = colour(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.01, 0.2))
    pale = colour(rng.uniform(0.08, 0.17), rng.uniform(0, 0.35) ** 2 * 3, rng.uniform(0.75, 1))
    if kind < 0.45:
        body = pale
        pip = dark if rng.random() < 0.85 else colour(rng.random(), 0.9, rng.uniform(0.3, 0.7))
    elif kind < 0.55:
        body, pip = dark, pale if rng.random() < 0.8 else colour(rng.random(), 0.7, 0.9)
    else:
        hue = rng.random() if rng.random() < 0.65 else rng.normal(0.01, 0.04)
        body = colour(hue, rng.uniform(0.45, 1), rng.uniform(0.3, 1))
        bright = float(body @ [0.11, 0.59, 0.3])
        pip = dark if bright > rng.uniform(0.3, 0.85) else pale
        if rng.random() < 0.12:  # wood, bone or brass
            body = colour(rng.uniform(0.06, 0.14), rng.uniform(0.3, 0.7), rng.uniform(0.5, 0.95))
            pip = dark if rng.random() < 0.6 else body * rng.uniform(0.2, 0.5)
    pips = np.tile(pip, (7, 1))
    if kind < 0.03:
        pips = np.array([colour(hue, 0.9, rng.uniform(0.3, 0.8)) for hue in rng.random(7)])
    radius = rng.uniform(0.135, 0.26)
    one = radius * (rng.uniform(1, 1.7) if rng.random() < 0.2 else 1)
    eastern = kind < 0.45 and rng.random() < 0.3
    if eastern:
        red = colour(rng.normal(0, 0.02), rng.uniform(0.55, 0.95), rng.uniform(0.5, 0.9))
        pips[2:] = pip if rng.random() < 0.4 else colour(0.62, 0.9, rng.uniform(0.3, 0.7))
        pips[[1, 4] if rng.random() < 0.8 else [1]] = red
        one = rng.uniform(0.28, 0.55)
    spacing = rng.uniform(max(0.3, radius * 1.5), min(0.62, 0.84 - radius))
    return Style(
        body=body,
        pips=pips,
        pip_radius=radius,
        one_radius=one,
        spacing=spacing,
        six_spacing=(
            max(spacing * rng.uniform(0.65, 1.05), radius * 1.25),
            max(spacing * rng.uniform(0.95, 1.15), radius * 2.05),
        ),
        sphere=rng.uniform(1.38, 1.75),
        bevel=rng.uniform(0.03, 0.32),
        gloss=rng.uniform(0, 1) ** 2,
        dimple=rng.uniform(0, 1),
        clear=rng.uniform(0.2, 0.8) if kind > 0.55 and rng.random() < 0.35 else 0,
        marble=rng.uniform(0.05, 0.22) if rng.random() < 0.15 else 0.012,
        ring=rng.uniform(0.4, 0.9) if rng.random() < 0.05 else 0,
        straight_two=eastern and rng.random() < 0.5,
    )


def any_light(rng: Rng) -> Light:
    direction = np.array([*rng.normal(0, 0.6, 2), 1], np.float32)
    return Light(
        direction / np.linalg.norm(direction),
        ambient=rng.uniform(0.15, 1.0),
        shadow=rng.uniform(0, 0.9),
        softness=rng.uniform(0.1, 0.55) ** 2,
    )


def lean(tilt: Array) -> Array:
    """The rotation that leans "up" by `tilt`: a vector in the picture, in radians."""
    return cv2.Rodrigues(np.array([-tilt[1], tilt[0], 0.0]))[0].astype(np.float32)


def spin(angle: float) -> Array:
    return cv2.Rodrigues(np.array([0.0, 0.0, angle]))[0].astype(np.float32)


def _pips(style: Style, faces: Array, point: Array) -> tuple[Array, Array, Array]:
    """For points on the cube: the face, the offset from the nearest pip in radii, and the axis."""
    axis = np.abs(point).argmax(0)
    each = np.arange(point.shape[1])
    face = np.where(point[axis, each] > 0, faces[axis], 7 - faces[axis])
    u, v = point[(axis + 1) % 3, each], point[(axis + 2) % 3, each]
    across, along = style.six_spacing
    diagonal = np.sign(u + v) * style.spacing
    pip_u = np.where(face < 4, diagonal, np.sign(u) * np.where(face == 6, across, style.spacing))
    pip_v = np.where(face < 4, diagonal, np.sign(v) * style.spacing)
    pip_v = np.where(face == 6, np.clip(np.round(v / along), -1, 1) * along, pip_v)
    if style.straight_two:
        pip_u = np.where(face == 2, 0, pip_u)
        pip_v = np.where(face == 2, np.sign(v) * style.spacing * 0.85, pip_v)
    nearer_centre = u * u + v * v < (u - pip_u) ** 2 + (v - pip_v) ** 2
    outer = ~((face == 1) | (face % 2 == 1) & nearer_centre)
    radius = np.where(face == 1, style.one_radius, style.pip_radius)
    offset = np.zeros_like(point)
    offset[(axis + 1) % 3, each] = (u - pip_u * outer) / radius
    offset[(axis + 2) % 3, each] = (v - pip_v * outer) / radius
    return face, offset, axis


def _unit(vectors: Array) -> Array:
    return vectors / np.sqrt((vectors * vectors).sum(0) + 1e-9)


def _look_inside(
    style: Style, faces: Array, point: Array, normal: Array, eye: Array
) -> tuple[Array, Array]:
    """Follow each ray into a translucent die: the pips that it meets, and the table behind.

    A wall that is met at a slant is a mirror, so the far pips show more than once.
    """
    facing = (normal * eye).sum(0).clip(0, 1)
    inward = np.sqrt(1 - (1 - facing**2) / REFRACTION**2)
    ray = (facing / REFRACTION - inward) * normal - eye / REFRACTION
    ray = np.where(np.abs(ray) < 1e-4, 1e-4, ray)
    left = np.ones_like(point) * (1 - (1 - facing) ** 3)
    pips, table = np.zeros((2, *point.shape), np.float32)
    for _ in range(3):
        way = ((np.sign(ray) - point) / ray).min(0)
        point = point + ray * way
        left = left * style.body.clip(0.01, 1)[:, None] ** (way / 2)
        shown, offset, axis = _pips(style, faces, point)
        met = np.clip(5 - 4.5 * np.sqrt((offset * offset).sum(0)), 0, 1)
        wall = np.arange(3)[:, None] == axis
        leaves = (np.abs(ray) * wall).sum(0) > np.sqrt(1 - 1 / REFRACTION**2)
        pips += left * met * style.pips[shown].T
        table += left * (1 - met) * leaves
        left, ray = left * (1 - met) * ~leaves, np.where(wall, -ray, ray)
    return pips, table


def faces_along_axes(top: int, rng: Rng) -> Array:
    """The faces that point along a die's x, y and z. `trace` begins by drawing these lots."""
    sides = [n for n in rng.permutation(6) + 1 if n not in (top, 7 - top)]
    return np.array([sides[0], next(n for n in sides if n not in (sides[0], 7 - sides[0])), top])


def trace(
    style: Style,
    face: int,
    pose: Array,
    lamp: Array,
    ambient: float,
    size: float,
    rng: Rng,
    up: Array = UP,
) -> Sprite:
    """Draw a die `size` pixels wide. `pose` turns the die's frame into the camera's.

    `up` points to the ceiling, in the die's frame. Unless it has tumbled, `face` is on that side.
    """
    width = int(size * REACH) + 1
    fine = int(width * max(1.0, min(2.0, 36 / size)))
    line = (np.arange(fine, dtype=np.float32) + 0.5 - fine / 2) * (2 * width / fine / size)
    x, y = (grid.ravel() for grid in np.meshgrid(line, line))
    eye = np.where(np.abs(pose[2]) < 1e-4, np.float32(1e-4), pose[2])[:, None]
    start = pose[0][:, None] * x + pose[1][:, None] * y
    near = ((np.sign(eye) - start) / eye).min(0)
    far = ((-np.sign(eye) - start) / eye).max(0)
    ball = np.sqrt(np.maximum(style.sphere**2 - x * x - y * y, 0))
    hit = np.minimum(near, ball) > np.maximum(far, -ball)
    start, near, far, ball = start[:, hit], near[hit], far[hit], ball[hit]
    point = start + eye * np.minimum(near, ball)

    faces = faces_along_axes(face, rng)
    shown, offset, axis = _pips(style, faces, point)
    distance = np.sqrt((offset * offset).sum(0))
    pip = np.clip((1 - distance) * style.pip_radius * size * fine / width / 2 + 0.5, 0, 1)
    pip *= shown != style.logo
    flat = _unit(np.sign(point) * np.maximum(np.abs(point) - (1 - style.bevel), 0))
    rounding = np.clip((near - ball) * 10 + 0.4, 0, 1)
    normal = _unit(flat + (point / style.sphere - flat) * rounding - offset * pip * style.dimple)

    body = style.body[:, None] * np.ones_like(pip)
    swirl = noise(rng, fine, fine, fine / rng.uniform(4, 14)).ravel()[hit]
    body += style.marble * swirl * (0.3 + any_colour(rng))[:, None]
    if style.clear:
        bent = point - (eye * 0.6 + flat * 0.4) * (near - far)
        _, ghost, _ = _pips(style, faces, bent / np.abs(bent).max(0).clip(1e-3))
        seen = np.clip(2.5 - 2.5 * np.sqrt((ghost * ghost).sum(0)), 0, 1)
        body *= 1 + style.clear * (0.18 * swirl - 0.3 * rounding)
        body += seen * style.clear * 0.3 * (style.body + 0.2)[:, None]
    through = np.zeros_like(body)
    if style.glass:
        bent = _unit(flat + (point / style.sphere - flat) * rounding)
        far_pips, through = _look_inside(style, faces, point, bent, eye)
        body += (far_pips * rng.uniform(0.3, 1.6) - body) * style.glass
        through *= style.glass * rng.uniform(0.5, 1.4)
    if style.pattern and style.vein is not None:
        body += (style.vein[:, None] - body) * style.pattern(point, rng)
    if style.stamp is not None:
        masks = [material.serial_number(each, rng) * (rng.random() < 0.85) for each in faces]
        body += (style.stamp[:, None] - body) * material.printed(masks, point, axis)
    ink = pip * (1 - style.ring * (np.abs(distance - 0.55) < 0.17))
    if style.logo:
        ink += material.printed([material.logo(rng)] * 3, point, axis) * (shown == style.logo)
    if style.wear:
        ink *= 1 - style.wear * material.waves(point, rng.uniform(1, 6), rng).clip(0, 1)
        body *= 1 - style.wear * 0.25 * material.waves(point, 3, rng).clip(0)
    paint = body + (style.pips[shown].T - body) * ink
    toward, upward = pose.T @ lamp, up @ normal
    paint *= ambient * (0.7 + 0.3 * upward) + (1.1 - ambient) * np.maximum(toward @ normal, 0)
    paint *= 1 - rng.uniform(0, 1) ** 4 * 0.8 * (1 - upward.clip(0, 1))  # unlit sides
    glint = np.maximum(_unit(toward + eye[:, 0]) @ normal, 0) ** rng.uniform(20, 120)
    paint += style.gloss * glint * np.clip(0.3 + rounding + pip * style.dimple, 0, 1)
    if style.sheen:
        patch = 0.5 + material.waves(point + normal, 0.7, rng) * rng.uniform(0.2, 2)
        paint += (1 - paint) * style.sheen * rng.random() * patch.clip(0, 1)

    def picture(*channels: Array) -> Array:
        rows = np.vstack(channels)
        layers = np.zeros((fine * fine, len(rows)), np.float32)
        layers[hit] = rows.T
        return cv2.resize(layers.reshape(fine, fine, -1), (width,) * 2, None, 0, 0, cv2.INTER_AREA)

    small = picture(paint, np.ones_like(pip))
    top = picture((axis == 2) & (np.abs(point[:2]).max(0) < 0.8), (axis == 2) * pip)
    return Sprite(
        paint=small[..., :3] / np.maximum(small[..., 3:], 1e-3),
        alpha=small[..., 3].clip(0, 1) * (1 - 0.15 * style.clear),
        top_face=top[..., 0],
        top_pips=top[..., 1],
        top_offset=pose[:2, 2] * size / 2,
        through=picture(through * (1 - ink)) if style.glass else BLACK,
    )


def cast_shadow(
    canvas: Array,
    centre: Array,
    size: float,
    yaw: float,
    view: Array,
    light: Light,
    tint: Array = BLACK,
) -> None:
    """Darken the table under and beside a die. `view` turns the table's frame into the camera's."""
    corners = CORNERS @ spin(yaw).T * [0.88, 0.88, 1]
    fallen = corners - np.outer((corners[:, 2] + 1) / light.direction[2], light.direction)
    half = int(size * 2.6)
    for points, depth, softness in (
        (fallen, light.shadow, light.softness),
        (corners[::2] * [1.15, 1.15, 1], light.shadow * 0.5, 0.1),
    ):
        outline = ((points @ view.T)[:, :2] * size / 2 + half).astype(np.int32)
        mask = np.zeros((2 * half, 2 * half), np.float32)
        cv2.fillConvexPoly(mask, cv2.convexHull(outline), (depth,))
        left, top, wide, tall = cv2.boundingRect(outline)
        margin = int(softness * size * 2.5) + 1
        left, top = max(left - margin, 0), max(top - margin, 0)
        mask = blur(
            mask[top : top + tall + 2 * margin, left : left + wide + 2 * margin], softness * size
        )
        paste(canvas, tint, mask, int(centre[0]) - half + left, int(centre[1]) - half + top)


PLAIN = Style(body=WHITE * 0.93, pips=np.full((7, 3), 0.06, np.float32))
