"""Named arrays as the bytes of a NumPy .npz file."""

import zipfile
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]


def pack(arrays: Arrays) -> bytes:
    """Unlike numpy.savez_compressed, this gives the same bytes whenever it is run."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, array in arrays.items():
            member = BytesIO()
            np.save(member, array)
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED, 9
            )
    return content.getvalue()


def unpack(content: bytes) -> Arrays:
    """Each array is read when it is asked for."""
    arrays: Arrays = np.lib.npyio.NpzFile(BytesIO(content))
    return arrays


def json_array(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(msgspec.json.encode(value), np.uint8)
