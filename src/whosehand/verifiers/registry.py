"""The verifiers by name, and their settings from what users type."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from whosehand.errors import Advice, UsageError, WhosehandError, nearest
from whosehand.features.digests import fingerprint
from whosehand.verifiers import plugins
from whosehand.verifiers.asgalf import Asgalf
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.bdi import BootstrapDistanceImpostors
from whosehand.verifiers.casework import Casework
from whosehand.verifiers.coav import Coav
from whosehand.verifiers.delta import Delta
from whosehand.verifiers.fusion import Fusion
from whosehand.verifiers.gi import GeneralImpostors
from whosehand.verifiers.lambdag import LambdaG
from whosehand.verifiers.rbi import RankingImpostors
from whosehand.verifiers.tracing import Tracing
from whosehand.verifiers.unmasking import Unmasking
from whosehand.verifiers.vebav import Vebav

BUILT_IN: list[type[Verifier]] = [
    Fusion,
    Vebav,
    GeneralImpostors,
    Asgalf,
    RankingImpostors,
    BootstrapDistanceImpostors,
    Delta,
    Tracing,
    Coav,
    LambdaG,
    Unmasking,
    Casework,
]
VERIFIERS = {verifier.name: verifier for verifier in BUILT_IN}
DEFAULT_METHOD = Fusion.name

_KINDS = {"integer": "a whole number", "number": "a number", "boolean": "true or false"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above"}
_BOUNDS |= {"maximum": "up to", "exclusiveMaximum": "below"}


@dataclass(frozen=True)
class Setting:
    name: str
    default: object
    description: str
    choices: tuple[str, ...]


def verifier_class(method: str) -> type[Verifier]:
    if (name := method.lower()) in VERIFIERS:
        return VERIFIERS[name]
    if name not in (others := plugins.installed()):
        raise UsageError(f"There is no method '{method}'. {nearest(name, [*VERIFIERS, *others])}")
    return plugins.load(others[name])


def all_methods() -> dict[type[Verifier], list[Setting]]:
    """Ours, then each plug-in that works, with their settings."""
    methods = {verifier: describe_settings(verifier) for verifier in BUILT_IN}
    for name, point in sorted(plugins.installed().items()):
        try:
            if name in VERIFIERS:
                raise WhosehandError(f"The plug-in {point.value} is ignored: '{name}' is taken.")
            verifier = plugins.load(point)
            methods[verifier] = describe_settings(verifier)
        except WhosehandError as error:
            logging.getLogger(__name__).warning("%s", error)
    return methods


def describe_settings(verifier: type[Verifier]) -> list[Setting]:
    settings = []
    try:
        defaults = verifier().settings
        for field in msgspec.structs.fields(verifier):
            (schema,), _ = msgspec.json.schema_components([field.type])
            choices = [c for form in schema.get("anyOf", [schema]) for c in form.get("enum", [])]
            words = tuple(sorted(map(str, choices), key=lambda choice: (len(choice), choice)))
            about = schema.get("description", "")
            settings.append(Setting(field.name, defaults[field.name], about, words))
    except Exception as error:
        raise _not_plain(verifier, error) from error
    return settings


def make_verifier(method: str | Verifier, settings: Mapping[str, object] | None = None) -> Verifier:
    """A new verifier with these settings, whose values may still be text."""
    if not isinstance(method, str | Verifier):
        raise UsageError("`method` takes a name, or an instance of a Verifier: add () to a class.")
    verifier = verifier_class(method) if isinstance(method, str) else type(method)
    if VERIFIERS.get(getattr(verifier, "name", DEFAULT_METHOD), verifier) is not verifier:
        raise UsageError(f'{verifier.__name__} needs a name of its own: add name = "..." to it.')
    values = {} if isinstance(method, str) else method.settings
    hints = {f.name: f.type for f in msgspec.structs.fields(verifier)} if settings or values else {}
    for key, value in [*values.items(), *(settings or {}).items()]:
        name = key if key in hints else key.strip().lower().replace("-", "_")
        if name not in hints:
            raise UsageError(f"{verifier.name} has no setting '{key}'. {nearest(name, hints)}")
        values[name] = _convert(verifier, name, value, hints[name])
    try:
        made = verifier(**values)
        hash(made), fingerprint(made.settings)
    except ValueError as error:
        raise UsageError(
            f"These settings of {verifier.name} do not go together: {error}."
        ) from None
    except (TypeError, AttributeError) as error:
        raise _not_plain(verifier, error) from error
    return made


def _not_plain(verifier: type[Verifier], error: Exception) -> WhosehandError:
    return WhosehandError(
        f"Each setting of {verifier.name} needs a default, and must be a number, a string or a "
        f"tuple of those ({error})."
    )


def _convert(verifier: type[Verifier], name: str, value: object, hint: Any) -> Any:
    typed = value.strip() if isinstance(value, str) else value
    readings = [value, typed]
    if isinstance(typed, str):
        readings += [typed.lower(), typed.upper(), *_numbers(typed)]
    failure = ""
    for reading in readings:
        try:
            return msgspec.convert(reading, hint, strict=False)
        except msgspec.ValidationError as error:
            failure = str(error).replace("`", "")
    setting = next(each for each in describe_settings(verifier) if each.name == name)
    out_of_range = "=" in failure or not setting.choices
    remedy = f"{failure}." if out_of_range else nearest(str(typed), setting.choices)
    cause = f"'{value}' is not a value for {verifier.name}'s setting {name}."
    raise UsageError(Advice(cause, remedy, _takes(hint, setting) if out_of_range else remedy))


def _takes(hint: Any, setting: Setting) -> str:
    """What a setting takes, for someone who does not know Python's types."""
    (schema,), _ = msgspec.json.schema_components([hint])
    forms = []
    for form in schema.get("anyOf", [schema]):
        if kind := _KINDS.get(form.get("type")):
            bounds = [f"{words} {form[key]:g}" for key, words in _BOUNDS.items() if key in form]
            forms.append(f"{kind} {' and '.join(bounds)}".strip())
    return f"It takes {' or '.join([*forms, *setting.choices]) or 'another kind of value'}."


def _numbers(typed: str) -> list[float]:
    """Numbers as people type them, which JSON's rules refuse: .6 and 0,6."""
    try:
        return [float(typed.replace(",", ".", typed.startswith("0,")))]
    except ValueError:
        return []
