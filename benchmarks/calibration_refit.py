"""Remakes the calibration that is shipped. Run learning.py before it.

    python benchmarks/calibration_refit.py CORPORA --cache FOLDER

The trials are kept in the cache. So are the calibrations that each leave out a sixth of the
corpora, which give the record of errors.
"""

from dataclasses import replace
from pathlib import Path

import fitting
import numpy as np
import protocol
import trials
from corpora import FOLDS, fold_of, in_processes, parsed
from trials import OTHER_CORPUS, SCHOOL

from whosehand.calibration import model
from whosehand.calibration.model import Calibration, Networks, Searches
from whosehand.calibration.network import PairScores
from whosehand.calibration.regression import Inputs
from whosehand.calibration.trials import NEAR, SAME, TrialRecord, Trials, furthest
from whosehand.calibration.verdicts import SearchErrors
from whosehand.casework.naming import needed_to_name

# In formal writing, some strangers are taken to be so close that only a reference could tell them
# from the author. Copies of the author's own trials, labelled as strangers', stand in for them.
ALIKE = 5
# The weight of true authors; of strangers who are random, near, or of the author's school; of texts
# from other corpora; and of those close strangers.
# To call a stranger the author does the most harm, so strangers weigh more in the fit than true
# authors.
KIND_WEIGHTS = np.array([0.3, 0.2, 0.3, 0.06, 0, 0.07])
# Of a trial whose texts were altered, or whose reference is wrong.
ALTERED_WEIGHT, WRONG_WEIGHT = 0.5, 0.5
# The weight of all true authors' trials in searches, relative to their other trials.
CROWD_WEIGHT = 0.15
# Further turns of trials in the background's informal genres. Only there can a short text get a
# sure answer without a reference.
INFORMAL_TURNS = 3
STEPS, CHECK_STEPS = 3000, 400
USUAL = 0.998  # a text is unfamiliar if it is stranger than this share of the trials


def stacked(tables):
    """The rows of all these tables, in the columns that they share."""
    shared = set.intersection(*map(set, tables))
    return {column: np.concatenate([own[column] for own in tables]) for column in shared}


def joined(tables):
    """The corpora's tables as one, with their authors numbered."""
    tables = {name: table for name, table in tables.items() if table}
    for name, table in tables.items():
        table["source"] = np.full(len(table["kind"]), protocol.CORPORA.index(name))
        table["fold"] = np.full(len(table["kind"]), fold_of(name))
        for column in ("author", "writer"):
            table[column] = np.char.add(name, table[column].astype(str))
    whole = stacked(tables.values())
    numbers = np.unique([whole["author"], whole["writer"]], return_inverse=True)[1]
    whole["author"], whole["writer"] = numbers.reshape(2, -1)
    return whole


def where(table, rows):
    return {column: values[rows] for column, values in table.items()}


def _pairs(corpora, name):
    """A corpus's two tables. The second also has the further turns, each row with its `turn`."""
    turns = 1 + INFORMAL_TURNS * (name in protocol.ENGLISH and protocol.is_informal(name))
    each = [
        corpora.kept(f"pairs-{name}{'+' * at}", lambda at=at: trials.pairs(corpora, name, at))
        for at in range(turns)
    ]
    learnt = [own | {"turn": 0 * own["kind"] + at} for at, (_, own) in enumerate(each) if own]
    return each[0][0], stacked(learnt) if learnt else {}


def pair_tables(corpora):
    each = in_processes(_pairs, [(corpora, name) for name in protocol.CORPORA])
    return [
        joined(dict(zip(protocol.CORPORA, own, strict=True))) for own in zip(*each, strict=True)
    ]


def scores_of(table):
    return PairScores(table["products"], table["facts"])


def weights_of(table, *strata):
    """In each stratum the kinds of trial keep their weights, however many there are of each."""
    band = np.searchsorted(protocol.BANDS[:-1], table["words"][:, 0] / 1.4)
    stratum = np.unique([table["source"], band, *strata], axis=1, return_inverse=True)[1].ravel()
    cell = stratum * len(KIND_WEIGHTS) + table["kind"]
    size = np.bincount(stratum, table["kind"] == SAME)[stratum]
    # Few corpora have long texts, so a band counts for more than its share of the trials.
    of_band = np.bincount(band, table["kind"] == SAME)[band] ** -0.5
    weights = KIND_WEIGHTS[table["kind"]] * size / np.bincount(cell)[cell] * of_band
    return weights * np.where(table["altered"] == "", 1, ALTERED_WEIGHT)


def with_alike(table):
    alike = where(table, (table["kind"] == SAME) & table["formal"])
    alike["kind"] = np.full_like(alike["kind"], ALIKE)
    return stacked([table, alike])


def networks(plain, learnt, without=None):
    plain, learnt = (where(table, table["fold"] != without) for table in (plain, learnt))

    def network(table):
        own = with_alike(table)
        truth = own["kind"] == SAME
        return fitting.network(scores_of(own), truth, weights_of(own), own["author"], STEPS)

    at_large, with_background = network(plain), network(learnt)
    # One corpus mixes genres without saying which of its trials do, so it is left out here.
    sure = plain["source"] != protocol.CORPORA.index("english-crossgenre")
    one_genre = (plain["kind"] != OTHER_CORPUS) & (plain["altered"] != "register")
    weights = sure * (plain["kind"] != SCHOOL) * np.where(one_genre, 1, 3)
    same_kind = fitting.network(scores_of(plain), one_genre, weights, plain["author"], CHECK_STEPS)
    strangeness = at_large.strangeness(at_large.standardised(scores_of(plain)))
    strangest = [np.quantile(strangeness[plain["reduced"] == own], USUAL) for own in (False, True)]
    return Networks(at_large, with_background, same_kind, np.array(strangest))


def _networks(corpora, plain, learnt, fold):
    return corpora.kept(f"networks-{fold}", lambda: networks(plain, learnt, fold))


def _beside_others(corpora, name):
    """A corpus's trials beside other writers and in crowds, by networks not fitted on it."""
    calibration = Calibration(corpora.kept(f"networks-{fold_of(name)}", None), *[None] * 5)
    about = corpora, name, calibration
    table, rankings = corpora.kept(f"panels-{name}", lambda: trials.panels(*about))
    long, _ = corpora.kept(f"long-{name}", lambda: trials.panels(*about, long=True))
    table = stacked([table, long]) if long else table
    if name in protocol.MISLABELLED:
        return (table, rankings), ({}, [])
    return (table, rankings), corpora.kept(f"crowds-{name}", lambda: trials.crowds(*about))


def panel_tables(corpora):
    """The trials beside other writers and those in crowds; and the rankings, each with its fold."""
    each = in_processes(_beside_others, [(corpora, name) for name in protocol.CORPORA])
    by_name = dict(zip(protocol.CORPORA, each, strict=True))
    tables = [joined({name: own[at][0] for name, own in by_name.items()}) for at in range(2)]
    rankings = [(fold_of(n), one) for n, own in by_name.items() for _, all_ in own for one in all_]
    return *tables, rankings


def inputs_of(table, listed=True):
    inputs = Inputs(table["scores"], table["conditions"])
    return (inputs, table["alone"]) if listed else (inputs.unlisted(), 0 * table["alone"])


def ratios_of(calibration, table):
    listed = calibration.listed(*inputs_of(table))[0]
    unlisted = calibration.unlisted(*inputs_of(table, listed=False))[0]
    return np.where(table["listed"], listed, unlisted).mean(axis=0)


def regressions(panels, crowds, without=None):
    """Two regressions: for languages with a word list, and for those without."""
    panels, crowds = (where(table, table["fold"] != without) for table in (panels, crowds))
    fits, same = panels["right"] > 0.5, panels["kind"] == SAME
    weights = weights_of(panels, fits) * np.where(fits, 1, WRONG_WEIGHT)
    prior = np.log(weights @ same / (weights @ ~same))
    # A search's trials are not rebalanced. Their prior odds follow from the size of the crowd.
    each = CROWD_WEIGHT * (weights @ same) / (crowds["kind"] == SAME).sum()
    table = stacked([panels, crowds])
    weights = np.append(weights, np.full(len(crowds["kind"]), each))
    offsets = np.append(np.full(len(same), prior), np.log(2 / 3 / crowds["crowd"]))
    about = offsets, np.append(fits, np.ones(len(crowds["kind"]), bool)), table["source"]
    truth = table["kind"] == SAME
    return [
        fitting.regression(*inputs_of(table, listed), truth, own, *about)
        for listed, own in ((True, weights * table["listed"]), (False, weights))
    ]


def by_fold(table, ratios):
    """Each trial's figures, from the models that left its fold out."""
    order = np.argsort(table["fold"], kind="stable").argsort()
    found = [ratios(fold, where(table, table["fold"] == fold)) for fold in np.unique(table["fold"])]
    return np.concatenate(found, axis=-1)[..., order]


def record_of(tables, left_out):
    """The record behind error rates and bounds: each trial's ratio under the default options.

    Trials with swapped topic words, wrong references or made-up strangers are left out.
    """
    plain, learnt, panels = tables
    english = np.array([name.startswith("english") for name in protocol.CORPORA])
    plain = where(plain, ~english[plain["source"]] | plain["reduced"])
    learnt = where(learnt, english[learnt["source"]] & (learnt["turn"] == 0))
    panels = where(panels, panels["right"] == 1)

    def alone(fold, own):
        return left_out[fold].networks(scores_of(own), False).ratios.mean(axis=0)

    def beside(fold, own):
        return ratios_of(left_out[fold], own)

    found = [by_fold(plain, alone), by_fold(learnt, alone), by_fold(panels, beside)]
    keys = "kind", "author", "writer", "source", "words", "altered"
    table = stacked([{key: own[key] for key in keys} for own in (plain, learnt, panels)])
    table |= {
        "ratio": np.concatenate(found),
        "helped": np.repeat([False, False, True], [*map(len, found)]),
    }
    table = where(table, (table["kind"] <= NEAR) & (table["altered"] != "topic"))
    own = Trials(*(table[key] for key in ("kind", "author", "writer", "ratio")))
    return TrialRecord(protocol.CORPORA, own, table["source"], table["helped"], table["words"])


def searches_of(crowds, left_out):
    ratios = by_fold(crowds, lambda f, own: ratios_of(left_out[f], own))
    texts = np.unique([crowds["source"], crowds["panel"]], axis=1, return_inverse=True)[1].ravel()
    best = np.array(
        [np.flatnonzero(texts == at)[ratios[texts == at].argmax()] for at in np.unique(texts)]
    )
    # Every candidate who missed a shortlist is one more stranger who did not mislead.
    same, pairs = crowds["kind"] == SAME, crowds["crowd"][best].sum()
    lowest = furthest(-ratios[same], np.full(same.sum(), 1 / same.sum()), same.sum())
    bounds = -lowest, furthest(ratios[~same], np.full((~same).sum(), 1 / pairs), pairs)
    named = ratios[best].clip(*bounds) >= [*map(needed_to_name, crowds["crowd"][best])]
    among, right = crowds["among"][best], same[best]
    counts = among, named & right, named & among & ~right, ~among, named & ~among
    return Searches(bounds, SearchErrors(*(int(each.sum()) for each in counts)))


def without(record, fold):
    rows = np.array(list(map(fold_of, record.corpora)))[record.sources] != fold
    others = record.sources[rows], record.helped[rows], record.words[rows]
    return TrialRecord(record.corpora, record.trials.where(rows), *others)


def main(corpora):
    plain, learnt = pair_tables(corpora)
    folds = [*range(FOLDS), None]
    of_pairs = in_processes(_networks, [(corpora, plain, learnt, fold) for fold in folds])
    panels, crowds, rankings = panel_tables(corpora)
    of_panels = in_processes(regressions, [(panels, crowds, fold) for fold in folds])
    made = {}
    for fold, own, two in zip(folds, of_pairs, of_panels, strict=True):
        scale = fitting.scale([ranking for of, ranking in rankings if of != fold])
        made[fold] = Calibration(own, *two, scale, None, None)
    record, searches = record_of((plain, learnt, panels), made), searches_of(crowds, made)
    for fold, calibration in made.items():
        path = Path(str(model.FILE)) if fold is None else corpora.cache / f"calibration-{fold}.npz"
        path.write_bytes(
            replace(calibration, record=without(record, fold), searches=searches).packed()
        )
    print(searches)


if __name__ == "__main__":
    main(parsed(__doc__)[0])
