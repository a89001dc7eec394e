"""Decodes a photo by its content, upright and in BGR, or says why it cannot."""

import io
import warnings

import cv2
import numpy as np
from PIL import Image

from vision.reading import Array

MAX_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "PPM")
# What the first bytes say, for formats that OpenCV's wheels do not all open.
_BRANDS = {b"hei": "HEIC", b"hev": "HEIC", b"mif": "HEIF", b"msf": "HEIF", b"avi": "AVIF"}
_MARKS = {
    b"GIF8": "GIF",
    b"%PDF": "PDF",
    b"\xff\x0a": "JPEG XL",
    b"\0\0\0\x0cJXL": "JPEG XL",
    b"<svg": "SVG",
    b"8BPS": "Photoshop",
}
_REDUCED = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}


class UnreadableError(ValueError):
    """A photo or video that cannot be opened. The message says why."""


class NotAPhotoError(UnreadableError):
    """No picture format at all, so it may yet be a video."""


def _unsupported(data: bytes) -> str | None:
    if data[4:8] == b"ftyp":
        return _BRANDS.get(data[8:11])
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)


def decode(data: bytes, max_pixels: int = MAX_PIXELS) -> Array:
    """A JPEG past `max_pixels` is decoded at a half, quarter or eighth; other formats cannot be."""
    if name := _unsupported(data):
        raise UnreadableError(f"{name} files cannot be opened; save the photo as JPEG or PNG.")
    try:  # Pillow reads only the header here, so a huge picture costs no memory
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=FORMATS) as header,
        ):
            kind, pixels = header.format, header.width * header.height
            in_strips = kind in ("JPEG", "MPO") and not header.info.get("progressive")
    except Image.DecompressionBombError:
        raise UnreadableError("The photo has too many pixels; send a smaller one.") from None
    except (OSError, ValueError):
        raise NotAPhotoError("That is not a photo in JPEG, PNG, WebP, BMP or TIFF.") from None
    factor = next((n for n in _REDUCED if pixels <= max_pixels * n * n), None)
    if factor is None or (factor > 1 and not in_strips):
        raise UnreadableError(
            f"This {kind} has {pixels / 1e6:.0f} megapixels; send an ordinary JPEG, "
            f"or at most {max_pixels / 1e6:.0f} megapixels."
        )
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), _REDUCED[factor])
    except cv2.error:
        image = None
    if image is None:
        raise UnreadableError(f"This {kind} file is damaged or cut short.")
    return image


def encode(image: Array, longest: int = 720) -> bytes:
    """A JPEG for a phone's screen."""
    if (scale := longest / max(image.shape[:2])) < 1:
        size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
