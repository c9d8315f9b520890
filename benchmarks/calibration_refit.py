"""Remakes the calibration that is shipped. Run pooling_refit.py after it.

    python benchmarks/calibration_refit.py CORPORA --cache FOLDER

The trials take about twenty minutes to make, and are kept in the cache. So are the
calibrations that each leave out an English genre and another language, which give the record
of errors.
"""

import argparse
from pathlib import Path

import calibration_trials
import numpy as np
import protocol
from calibration_trials import OTHER_CORPUS
from corpora import Corpora, language_of

from whosehand.calibration import model
from whosehand.calibration.fitting import fit
from whosehand.calibration.model import Calibration, Networks
from whosehand.calibration.network import Scores
from whosehand.calibration.trials import SAME, Record, Trials
from whosehand.reports.tables import show

# Each kind of trial's weight in the loss: true authors, random strangers and near strangers.
# To call a stranger the author does the most harm, so the fit is made where strangers are likelier.
KIND_WEIGHTS = np.array([0.25, 0.2, 0.3, 0])
UNFITTING_WEIGHT = 0.15  # of a blend that has no writers of the texts' kind
USUAL = 0.998  # the share of the trials that are not strange
LANGUAGES = sorted({language_of(name) for name in protocol.OTHERS})


def fold_of(name):
    """Each fold is an English genre and, while they last, another language."""
    english = name in protocol.ENGLISH
    return protocol.ENGLISH.index(name) if english else LANGUAGES.index(language_of(name))


def tables(corpora, names=protocol.CORPORA):
    """Every corpus's trials as two tables, with the authors numbered."""
    each = [
        corpora.kept(f"trials-{n}", lambda n=n: calibration_trials.trials(corpora, n))
        for n in names
    ]
    first = 0
    for name, (plain, blended) in zip(names, each, strict=True):
        blended["row"] += first
        first += len(plain["kind"])
        plain["source"] = np.full(len(plain["kind"]), protocol.CORPORA.index(name))
        for column in ("author", "writer"):
            plain[column] = np.char.add(name, plain[column].astype(str))
    plain, blended = (
        {column: np.concatenate([table[column] for table in own]) for column in own[0]}
        for own in zip(*each, strict=True)
    )
    numbers = np.unique([plain["author"], plain["writer"]], return_inverse=True)[1]
    plain["author"], plain["writer"] = numbers.reshape(2, -1)
    plain["fold"] = np.array(list(map(fold_of, protocol.CORPORA)))[plain["source"]]
    return plain, blended


def scores(table, rows=slice(None)):
    return Scores(table["products"][rows], table["facts"][rows])


def fitted(plain, blended, without=None):
    """The networks, and the strangeness that few trials pass."""
    kind, authors, rows = plain["kind"], plain["author"], blended["row"]
    used = plain["fold"] != without
    weights, same = KIND_WEIGHTS[kind] * used, kind == SAME
    at_large = fit(scores(plain), same, weights, authors)
    # The one corpus that mixes genres does not say which of its trials do.
    sure = used & (plain["source"] != protocol.CORPORA.index("english-crossgenre"))
    one_genre = (kind != OTHER_CORPUS) & (plain["altered"] != "register")
    fits, say = blended["fits"], np.where(blended["fits"], 1, UNFITTING_WEIGHT)
    networks = Networks(
        at_large,
        fit(scores(plain), one_genre, sure * np.where(one_genre, 1, 3), authors),
        fit(scores(blended), same[rows], weights[rows] * say, authors[rows]),
        fit(scores(blended), fits, used[rows] * np.where(fits, 1, 2), authors[rows]),
    )
    return networks, float(np.quantile(at_large.strangeness(scores(plain, weights > 0)), USUAL))


def held_out(corpora, plain, blended):
    """By fold, the calibration that never met it; and every trial's ratio from that one.

    The trials against a word list alone come first, and then those against a blend.
    """
    rows, calibrations = blended["row"], {}
    alone, mixed, helped = np.zeros(len(plain["kind"])), *np.zeros((2, len(rows)))
    for fold in np.unique(plain["fold"]).tolist():
        made = corpora.kept(f"calibration-{fold}", lambda f=fold: fitted(plain, blended, f))
        calibration = calibrations[fold] = Calibration(*made, None)
        own = plain["fold"] == fold
        alone[own] = calibration(scores(plain, own), None).ratios.mean(axis=0)
        for listed in (True, False):
            at = np.flatnonzero(own[rows] & (blended["listed"] == listed))
            found = calibration(scores(plain, rows[at]) if listed else None, scores(blended, at))
            mixed[at], helped[at] = found.ratios.mean(axis=0), found.fit
    return calibrations, np.append(alone, mixed), np.append(0 * alone, helped) >= 0.5


def record_of(plain, blended, ratios, helped):
    """Of the trials whose texts are as they were written."""
    rows = np.append(np.arange(len(plain["kind"])), blended["row"])
    real = ((plain["kind"] != OTHER_CORPUS) & (plain["altered"] != "topic"))[rows]
    real &= helped | (np.arange(len(rows)) < len(plain["kind"]))
    rows = rows[real]
    trials = Trials(*(plain[column][rows] for column in ("kind", "author", "writer")), ratios[real])
    return Record(
        protocol.CORPORA, trials, plain["source"][rows], helped[real], plain["words"][rows]
    )


def without(record, fold):
    rows = np.array(list(map(fold_of, record.corpora)))[record.sources] != fold
    others = record.sources[rows], record.helped[rows], record.words[rows]
    return Record(record.corpora, record.trials.where(rows), *others)


def left_out(corpora):
    """By fold, a calibration that never met it, with a record of the other folds."""
    record = model.shipped().record
    return {
        fold: Calibration(*corpora.kept(f"calibration-{fold}", None), without(record, fold))
        for fold in map(fold_of, protocol.ENGLISH)
    }


def main(corpora):
    plain, blended = tables(corpora)
    record = record_of(plain, blended, *held_out(corpora, plain, blended)[1:])
    Path(str(model.FILE)).write_bytes(Calibration(*fitted(plain, blended), record).packed())
    rows = []
    for helped in (False, True):
        trials = record.trials.where(record.helped == helped)
        found = protocol.figures(*(trials.ratios[trials.kinds == kind] for kind in range(3)))
        rows.append({"writers of their kind": helped, "trials": len(trials.kinds), **found})
    show(rows, "markdown")


def parsed(description, parts=()):
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    return Corpora(arguments.corpora, arguments.cache), getattr(arguments, "only", ())


if __name__ == "__main__":
    main(parsed(__doc__)[0])
