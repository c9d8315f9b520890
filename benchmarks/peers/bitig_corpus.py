"""bitig's word counts, Deltas, PCA and Zeta of a folder. Runs in the peers' environment."""

import json
import sys
from pathlib import Path

import bitig
import numpy as np

folder, words, sides = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:5]
corpus = bitig.load_corpus(folder)
names = [document.id for document in corpus.documents]
counts = bitig.MFWExtractor(n=words, scale="none", lowercase=True).fit_transform(corpus)
own = bitig.MFWExtractor(n=words, scale="zscore", lowercase=True).fit_transform(corpus)
everything = bitig.MFWExtractor(n=10**7, scale="none", lowercase=True).fit_transform(corpus)

# bitig divides by the listed words alone, and by n; stylo by all the words, and by n - 1.
shares = counts.X / everything.X.sum(axis=1, keepdims=True)
scores = (shares - shares.mean(axis=0)) / shares.std(axis=0, ddof=1)
as_stylo = bitig.FeatureMatrix(scores, names, counts.feature_names, "mfw")


def distances(delta: type, table: bitig.FeatureMatrix) -> list[list[float]]:
    return (-delta().fit(table, np.arange(len(names))).decision_function(table)).tolist()


deltas = {"burrows": bitig.BurrowsDelta, "cosine": bitig.CosineDelta, "eder": bitig.EderDelta}
segments = [
    bitig.Document(id=path.name, text=path.read_text(), metadata={"side": path.parent.name})
    for side in sides
    for path in sorted((folder.with_name("segments") / side).iterdir())
]
zeta = bitig.ZetaClassic(group_by="side", top_k=10**6, min_df=1, group_a=sides[0], group_b=sides[1])
tables = zeta.fit_transform(bitig.Corpus(documents=segments)).tables
pca = bitig.PCAReducer(n_components=2, svd_solver="full").fit_transform(as_stylo)
answer = {
    "names": names,
    "scaled as stylo": {name: distances(delta, as_stylo) for name, delta in deltas.items()},
    "scaled as bitig": {name: distances(delta, own) for name, delta in deltas.items()},
    "pca": pca.values["coordinates"].tolist(),
    "zeta": {row.word: abs(row.zeta) for table in tables for row in table.itertuples()},
}
print(json.dumps(answer))
