"""The pictures that come with intents. They stay outside the project."""

import io
from collections.abc import Sequence
from pathlib import Path

from idpcs.records.errors import InputError
from idpcs.system.files import digest, read_or_none, replace_file

MOST_PICTURES = 4
MOST_PIXELS = 50_000_000
# Providers scale larger pictures down themselves.
_LONGEST_SIDE = 1568


class Attachments:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def store(self, pictures: Sequence[bytes]) -> list[str]:
        """Keeps each as a PNG with no metadata, and returns the digests."""
        if len(pictures) > MOST_PICTURES:
            raise InputError(f"An intent can have at most {MOST_PICTURES} pictures.")
        prepared = [_as_png(picture, number) for number, picture in enumerate(pictures, 1)]
        for data in prepared:
            replace_file(self._folder / digest(data), data)
        return [digest(data) for data in prepared]

    def load(self, name: str) -> bytes:
        if (data := read_or_none(self._folder / name)) is None:
            raise InputError(f"The intent's picture is no longer in {self._folder}. Give it again.")
        return data


def _as_png(data: bytes, number: int) -> bytes:
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise InputError(f"Picture {number} has more than {MOST_PIXELS:,} pixels.") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"Picture {number} is not a whole PNG or JPEG file.") from error
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    upright.save(png := io.BytesIO(), "PNG")
    return png.getvalue()
