"""Accounts that a service does not name. Its placeholder stands for many people, or for nobody."""

import re
from collections.abc import Mapping

UNNAMED: Mapping[str, str] = {"account": "deleted or hidden"}
"""In the metadata of a text by such an account. No folder's name makes it somebody's."""

_PLACEHOLDER = re.compile(
    r"(?:/?u/)?\[(?:deleted|removed|unknown|gelöscht|supprimé|eliminado)\]"
    r"|(?:deleted|deactivated|removed|unknown|facebook|instagram|messenger) ?(?:user|account)"
    r"(?:#0000)?|gelöschte[rs] (?:konto|account|(?:be)?nutzer)|(?:compte|utilisateur) supprimé"
    r"|cuenta eliminada|usuario eliminado|account eliminato|conta (?:excluída|apagada)"
    r"|удал[её]нный аккаунт",
    re.IGNORECASE,
)


def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(name))


def is_unnamed(metadata: Mapping[str, str]) -> bool:
    return UNNAMED.items() <= metadata.items()
