"""Calls the functions of <sightline/engine.h> in the shared library, through ctypes."""

import ctypes
import functools
import os
import weakref
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any, NamedTuple, Optional

from .errors import BusyError

_SONAME = "libsightline-engine.so.1"

# The type of each function's result, and then those of its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "sl_engine_version": (c_char_p,),
    "sl_engine_create": (c_void_p, c_size_t),
    "sl_engine_destroy": (None, c_void_p),
    "sl_engine_request": (c_void_p, c_void_p, c_char_p, c_char_p, c_char_p, c_char_p, c_size_t),
    "sl_reply_status": (c_int, c_void_p),
    "sl_reply_content_type": (c_char_p, c_void_p),
    "sl_reply_body": (c_void_p, c_void_p),
    "sl_reply_length": (c_size_t, c_void_p),
    "sl_reply_free": (None, c_void_p),
}


class NativeReply(NamedTuple):
    status: int
    content_type: str
    content: bytes


@functools.lru_cache(maxsize=None)
def _load(path: str) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(path)
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as cause:
        raise OSError(
            f"cannot load the Sightline engine: {cause}. Install Sightline, or set "
            f"SIGHTLINE_LIBRARY to the path of {_SONAME}"
        ) from cause
    return library


def _c_string(name: str, text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"the {name} holds a NUL character")
    return text.encode()


class NativeEngine:
    """One sl_engine. It is destroyed with this object, so never while a request is running."""

    def __init__(self, path: Optional[str], max_memory: int) -> None:
        self._library = _load(path or os.environ.get("SIGHTLINE_LIBRARY") or _SONAME)
        self.version: str = self._library.sl_engine_version().decode()
        self._handle = self._library.sl_engine_create(max_memory)
        if not self._handle:
            raise BusyError("busy", "there is no memory for an engine")
        # At exit, a daemon thread may still be inside a request.
        weakref.finalize(self, self._library.sl_engine_destroy, self._handle).atexit = False

    def request(self, method: str, path: str, content_type: str, content: bytes) -> NativeReply:
        """Other Python threads run while the engine works."""
        library = self._library
        reply = library.sl_engine_request(
            self._handle,
            _c_string("method", method),
            _c_string("path", path),
            _c_string("content type", content_type),
            content,
            len(content),
        )
        try:
            return NativeReply(
                library.sl_reply_status(reply),
                library.sl_reply_content_type(reply).decode(),
                ctypes.string_at(library.sl_reply_body(reply), library.sl_reply_length(reply)),
            )
        finally:
            library.sl_reply_free(reply)
