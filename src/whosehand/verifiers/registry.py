"""The verifiers by name, and their settings from what users type."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_type_hints

import msgspec

from whosehand.errors import UsageError, nearest
from whosehand.verifiers.asgalf import Asgalf
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.bdi import BootstrapDistanceImpostors
from whosehand.verifiers.coav import Coav
from whosehand.verifiers.delta import Delta
from whosehand.verifiers.fusion import Fusion
from whosehand.verifiers.gi import GeneralImpostors
from whosehand.verifiers.lambdag import LambdaG
from whosehand.verifiers.rbi import RankingImpostors
from whosehand.verifiers.tracing import Tracing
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
]
VERIFIERS = {verifier.name: verifier for verifier in BUILT_IN}
DEFAULT_METHOD = Fusion.name


@dataclass(frozen=True)
class Setting:
    name: str
    default: object
    description: str
    choices: tuple[str, ...]


def verifier_class(method: str) -> type[Verifier]:
    if method.lower() not in VERIFIERS:
        raise UsageError(f"There is no method '{method}'. {nearest(method.lower(), VERIFIERS)}")
    return VERIFIERS[method.lower()]


def describe_settings(method: str) -> list[Setting]:
    verifier = verifier_class(method)
    hints = get_type_hints(verifier, include_extras=True)
    settings = []
    for name, default in verifier().settings.items():
        schema = msgspec.json.schema(hints[name])
        choices = [c for form in schema.get("anyOf", [schema]) for c in form.get("enum", [])]
        choices.sort(key=lambda choice: (len(choice), choice))
        settings.append(Setting(name, default, schema["description"], tuple(choices)))
    return settings


def make_verifier(method: str, settings: Mapping[str, object] | None = None) -> Verifier:
    """Check the settings, whose values may still be text, and give the verifier."""
    verifier = verifier_class(method)
    hints = get_type_hints(verifier, include_extras=True) if settings else {}
    values = {}
    for key, value in (settings or {}).items():
        name = key.strip().lower().replace("-", "_")
        if name not in verifier.__struct_fields__:
            hint = nearest(name, verifier.__struct_fields__)
            raise UsageError(f"{verifier.name} has no setting '{key}'. {hint}")
        values[name] = _convert(verifier.name, name, value, hints[name])
    try:
        return verifier(**values)
    except ValueError as error:
        raise UsageError(
            f"These settings of {verifier.name} do not go together: {error}."
        ) from None


def _convert(method: str, name: str, value: object, hint: Any) -> Any:
    typed = value.strip() if isinstance(value, str) else value
    readings = [typed]
    if isinstance(typed, str):
        readings += [typed.lower(), typed.upper(), *_numbers(typed)]
    failure = ""
    for reading in readings:
        try:
            return msgspec.convert(reading, hint, strict=False)
        except msgspec.ValidationError as error:
            failure = str(error).replace("`", "")
    setting = next(each for each in describe_settings(method) if each.name == name)
    out_of_range = "=" in failure or not setting.choices
    remedy = f"{failure}." if out_of_range else nearest(str(typed), setting.choices)
    raise UsageError(f"'{value}' is not a value for {method}'s setting {name}. {remedy}")


def _numbers(typed: str) -> list[float]:
    """Numbers as people type them, which JSON's rules refuse: .6 and 0,6."""
    try:
        return [float(typed.replace(",", ".", typed.startswith("0,")))]
    except ValueError:
        return []
