"""The form in which Python answers JavaScript. wire.js reads it.

Four bytes give the length of a JSON text. After the text come the bytes of its arrays, each of
which stands in the text as {"$": [its JavaScript type, its offset, its length]}.
"""

import json
from typing import Any

import numpy as np


def pack(value: Any) -> bytes:
    arrays = bytearray()

    def place(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        small, offset = array.dtype == np.uint8, len(arrays)
        arrays.extend((array if small else array.astype("<f4")).tobytes())
        arrays.extend(bytes(-len(arrays) % 4))  # a Float32Array must start at a multiple of 4
        return {"$": ["Uint8Array" if small else "Float32Array", offset, array.size]}

    text = json.dumps(value, default=place, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    return len(text).to_bytes(4, "little") + text + arrays
