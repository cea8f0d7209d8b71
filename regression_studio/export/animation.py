"""A playback as an animated GIF, given its pictures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression_studio.files import AnyPath, atomic_write

_MOST_FRAMES = 70
_FIRST_MILLISECONDS, _LEAST_MILLISECONDS, _LAST_MILLISECONDS = 700, 80, 2500


@dataclass(frozen=True)
class Picture:
    size: tuple[int, int]
    pixels: bytes
    """Four bytes for each pixel: red, green, blue, and one that is ignored."""


def animation_steps(last_step: int) -> list[int]:
    """Every early step, where most happens, and then ever fewer."""
    if last_step < _MOST_FRAMES:
        return list(range(last_step + 1))
    counted = np.arange(_MOST_FRAMES)
    spaced = np.geomspace(1, last_step + 1, _MOST_FRAMES) - 1
    return np.maximum(counted, spaced.round().astype(int)).tolist()


def write_gif(path: AnyPath, pictures: Iterator[Picture], count: int) -> None:
    """The first picture is the sample that the colours are chosen from; `count` frames follow."""
    from PIL import Image

    images = (Image.frombytes("RGB", p.size, p.pixels, "raw", "RGBX") for p in pictures)
    # One palette and no dithering, or whatever stands still would shimmer.
    palette = next(images).quantize(255, Image.Quantize.MAXCOVERAGE)
    frames = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    pauses = [max(_FIRST_MILLISECONDS // (1 + k // 2), _LEAST_MILLISECONDS) for k in range(count)]
    pauses[-1] = _LAST_MILLISECONDS
    with atomic_write(path) as file:
        next(frames).save(
            file,
            "GIF",
            save_all=True,
            append_images=frames,
            duration=pauses,
            loop=0,
            optimize=False,
        )
