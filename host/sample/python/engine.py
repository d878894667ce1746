"""An engine in Python, with ctypes alone.

For each line of input it takes any new build, and plays one second. Its plugin is ../c/walker.c.

usage: python3 engine.py LIBRARY PLUGIN_DIRECTORY
"""

import ctypes
import json
import sys
from ctypes import byref, c_char_p, c_double, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

API_VERSION = 1

LogCallback = ctypes.CFUNCTYPE(None, c_void_p, c_uint32, c_char_p, c_char_p, c_size_t)


class RuntimeOptions(ctypes.Structure):
    """The beginning of GraftRuntimeOptions. The host takes the members after it as zero."""

    _fields_ = [
        ("structSize", c_uint32),
        ("flags", c_uint32),
        ("log", LogCallback),
        ("logUserData", c_void_p),
    ]


class GraftError(Exception):
    """A call has failed."""


class Host:
    """libgraft_host, with texts as str and failures as exceptions."""

    def __init__(self, file: str) -> None:
        self._library = ctypes.CDLL(file)
        self._library.graftHostLastError.restype = c_char_p

    def call(self, function: str, *arguments: object) -> None:
        """A bare int passes 32 bits, so wrap an actor, a size or a double in its ctypes type."""
        encoded = [each.encode() if isinstance(each, str) else each for each in arguments]
        if getattr(self._library, function)(*encoded) < 0:
            raise GraftError(self._library.graftHostLastError().decode())

    def ask(self, function: str, *arguments: object) -> Any:
        """For a function whose last parameter gets JSON."""
        text = c_char_p()
        try:
            self.call(function, *arguments, byref(text))
            return None if text.value is None else json.loads(text.value)
        finally:
            self._library.graftHostFree(text)


def log(_user_data: object, _level: int, source: bytes, text: bytes, _size: int) -> None:
    print(f"{source.decode()} says: {text.decode(errors='replace')}", file=sys.stderr)


def play(host: Host, runtime: c_void_p, directory: str) -> None:
    world, walker = c_void_p(), c_uint64()
    directories = (c_char_p * 1)(directory.encode())
    host.call("graftRuntimeLoadDirectories", runtime, directories, c_size_t(1), None)
    host.call("graftWorldCreate", runtime, None, byref(world))
    host.call("graftWorldSpawn", world, "walker.Walker", None, byref(walker))

    for _line in sys.stdin:
        try:
            host.call("graftRuntimeReload", runtime, None, c_size_t(0), 0, None)
        except GraftError:
            pass  # A refusal is logged, and the old build plays on.
        try:
            for _frame in range(64):
                host.call("graftWorldStep", world, c_double(1 / 64))
        except GraftError:
            pass  # So is a crash, which suspends the plugin until its next build.
        legs = host.ask("graftWorldGet", world, walker, "walker.Legs", None)
        print(f"the walker has come {legs['distance']:g} m", flush=True)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: python3 engine.py LIBRARY PLUGIN_DIRECTORY")
    host = Host(sys.argv[1])
    # The options hold the callback, which has to outlast the Runtime.
    options = RuntimeOptions(structSize=ctypes.sizeof(RuntimeOptions), log=LogCallback(log))
    runtime = c_void_p()
    host.call("graftRuntimeCreate", API_VERSION, byref(options), byref(runtime))
    try:
        play(host, runtime, sys.argv[2])
    finally:
        host.call("graftRuntimeDestroy", runtime)


if __name__ == "__main__":
    main()
