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
from whosehand.calibration.model import Networks, RatioCalibration
from whosehand.calibration.network import PairScores
from whosehand.calibration.trials import SAME, TrialRecord, Trials
from whosehand.reports.tables import show

# Each kind of trial's weight in the loss: true authors, random strangers and near strangers.
# To call a stranger the author does the most harm, so the fit is made where strangers are likelier.
KIND_WEIGHTS = np.array([0.25, 0.2, 0.3, 0])
# Of a trial whose texts were altered, have something set aside, or have a blend that does not fit.
ALTERED_WEIGHT, ASIDE_WEIGHT, UNFITTING_WEIGHT = 0.5, 0.6, 0.35
STEPS, CHECK_STEPS = 1500, 400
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
    return PairScores(table["products"][rows], table["facts"][rows])


def is_reduced(plain):
    """The facts begin with two lengths, and then say which aspects were set aside."""
    return plain["facts"][:, 2:5].any(axis=1)


def weights_of(plain):
    weights = KIND_WEIGHTS[plain["kind"]] * np.where(plain["altered"] == "", 1, ALTERED_WEIGHT)
    return weights * np.where(is_reduced(plain), ASIDE_WEIGHT, 1)


def fitted(plain, blended, without=None):
    """The networks, and the strangeness that few trials pass."""
    kind, authors, rows = plain["kind"], plain["author"], blended["row"]
    used = plain["fold"] != without
    weights, same = weights_of(plain) * used, kind == SAME
    at_large = fit(scores(plain), same, weights, authors, STEPS)
    # The one corpus that mixes genres does not say which of its trials do.
    sure = used & (plain["source"] != protocol.CORPORA.index("english-crossgenre"))
    one_genre = (kind != OTHER_CORPUS) & (plain["altered"] != "register")
    fits, say = blended["fits"], np.where(blended["fits"], 1, UNFITTING_WEIGHT)
    networks = Networks(
        at_large,
        fit(scores(plain), one_genre, sure * np.where(one_genre, 1, 3), authors, CHECK_STEPS),
        fit(scores(blended), same[rows], weights[rows] * say, authors[rows], STEPS),
        fit(scores(blended), fits, used[rows] * np.where(fits, 1, 2), authors[rows], CHECK_STEPS),
    )
    strangeness = at_large.strangeness(scores(plain))
    kinds = ((weights > 0) & (is_reduced(plain) == reduced) for reduced in (False, True))
    return networks, tuple(float(np.quantile(strangeness[own], USUAL)) for own in kinds)


def held_out(corpora, plain, blended):
    """The blend's least share, and each trial's ratio and fit from networks without its fold.

    The trials against a word list alone come first, and then those against a blend.
    """
    rows = blended["row"]
    alone, (own_ratios, fits) = np.zeros(len(plain["kind"])), np.zeros((2, len(rows)))
    for fold in np.unique(plain["fold"]).tolist():
        made = corpora.kept(f"calibration-{fold}", lambda f=fold: fitted(plain, blended, f))
        calibration, own = RatioCalibration(*made, 1, None), plain["fold"] == fold
        alone[own] = calibration(scores(plain, own), None).ratios.mean(axis=0)
        found = calibration(None, scores(blended, own[rows]))
        own_ratios[own[rows]], fits[own[rows]] = found.ratios.mean(axis=0), found.fit

    def mixed(least):
        shares = least + (1 - least) * fits
        return shares * own_ratios + (1 - shares) * alone[rows] * blended["listed"]

    def loss(least):
        odds = np.log(10) * mixed(least) + np.log(KIND_WEIGHTS[SAME] / KIND_WEIGHTS[1:].sum())
        return weights_of(plain)[rows] @ np.logaddexp(
            0, np.where(plain["kind"][rows] == SAME, -odds, odds)
        )

    least = float(min(np.linspace(0, 1, 21), key=loss))
    return least, np.append(alone, mixed(least)), np.append(0 * alone, fits) >= 0.5


def record_of(plain, blended, ratios, helped):
    """Of the trials whose texts are as they were written."""
    rows = np.append(np.arange(len(plain["kind"])), blended["row"])
    real = ((plain["kind"] != OTHER_CORPUS) & (plain["altered"] != "topic"))[rows]
    real &= helped | (np.arange(len(rows)) < len(plain["kind"]))
    rows = rows[real]
    trials = Trials(*(plain[column][rows] for column in ("kind", "author", "writer")), ratios[real])
    return TrialRecord(
        protocol.CORPORA, trials, plain["source"][rows], helped[real], plain["words"][rows]
    )


def without(record, fold):
    rows = np.array(list(map(fold_of, record.corpora)))[record.sources] != fold
    others = record.sources[rows], record.helped[rows], record.words[rows]
    return TrialRecord(record.corpora, record.trials.where(rows), *others)


def left_out(corpora):
    """By fold, a calibration that never met it, with a record of the other folds."""
    least, record = model.shipped().least_share, model.shipped().record
    return {
        fold: RatioCalibration(
            *corpora.kept(f"calibration-{fold}", None), least, without(record, fold)
        )
        for fold in map(fold_of, protocol.ENGLISH)
    }


def main(corpora):
    plain, blended = tables(corpora)
    least, *found = held_out(corpora, plain, blended)
    record = record_of(plain, blended, *found)
    print(f"A blend that does not fit has a share of {least:.2f}.")
    Path(str(model.FILE)).write_bytes(
        RatioCalibration(*fitted(plain, blended), least, record).packed()
    )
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
