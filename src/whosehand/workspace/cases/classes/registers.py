"""A class's register on its way into and out of the store."""

from contextlib import suppress

import msgspec

from whosehand.casework.classes import Register
from whosehand.errors import Advice, NoDatabaseError, WhosehandError
from whosehand.store import classes, corpora
from whosehand.store.corpora import NewSource
from whosehand.store.database import Transaction
from whosehand.workspace.context import Context, check_name


def register_of(transaction: Transaction, name: str) -> Register:
    return msgspec.convert(classes.find_register(transaction, name), Register)


def begun(home: Context, name: str) -> Register:
    """The class's register, which is empty if the class is new."""
    check_name(name)
    with suppress(NoDatabaseError), home.database.reading() as transaction:
        return begun_in(transaction, name)
    return Register()


def begun_in(transaction: Transaction, name: str) -> Register:
    if found := classes.registers(transaction, [name]):
        return msgspec.convert(found[name], Register)
    if corpora.lookup_corpus(transaction, name):
        raise WhosehandError(
            Advice(
                f"'{name}' is a stored corpus, and no class. Give the class another name.",
                "To start it from that corpus, give the corpus as `known`.",
                "To start it from that corpus, choose the corpus as the students' earlier work.",
            )
        )
    return Register()


def save(transaction: Transaction, name: str, register: Register) -> None:
    """Its texts must be stored already."""
    texts = [(own, each) for own in register.assignments for each in own.submissions]
    serving = (
        NewSource(
            each.exhibit.digest,
            own.language,
            own.language,
            register.student(each),
            each.exhibit.path,
            each.exhibit.original,
            {"assignment": own.name},
        )
        for own, each in texts
        if not each.held_back
    )
    digests = sorted({each.exhibit.digest for _, each in texts})
    classes.save_class(transaction, name, msgspec.to_builtins(register), digests, serving)
