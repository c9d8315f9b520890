"""Messages name the API's arguments and calls. The command line has its own names for them."""

import re

_NAMED = re.compile(r"(?<![^\s(])`([a-z_]+)(\(\)|=[^`]+)?`(?!\.?\w)")
_FLAGS = {"groups": "group", "location": "db", "measures": "measure", "number": "problems"}
_FLAGS |= {"collection": "from", "settings": "set", "splits": "split", "class_name": "class"}
_COMMANDS = {name: f"db {name}" for name in ("check", "copy", "info", "prune", "upgrade")}
_COMMANDS |= {"make_problems": "problems make", "train_background": "background train"}


def with_flags(message: str) -> str:
    """`pool_size` becomes --pool-size, `authors="folder"` becomes --authors folder,
    `replace=True` becomes --replace, and `prune()` becomes 'whosehand db prune'."""
    return _NAMED.sub(lambda match: _typed(match[1], match[2] or ""), message)


def flag_of(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{_FLAGS.get(name, name).replace('_', '-')}"


def _typed(name: str, rest: str) -> str:
    if rest == "()":
        return f"'whosehand {_COMMANDS.get(name, name.replace('_', ' '))}'"
    flag, value = flag_of(name), rest.removeprefix("=").strip('"')
    return flag if value in ("", "True") else f"{flag} {value}"
