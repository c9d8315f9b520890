"""PAN 2018's baseline in scikit-learn alone. It prints each unknown text's author, as JSON.

Character 3-grams that occur five times in the known texts are counted, divided by each text's
length and scaled to at most 1. A linear SVM sets each candidate against the rest.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import MaxAbsScaler
from sklearn.svm import LinearSVC

problem = Path(sys.argv[1])
known, unknown = (sorted(problem.glob(f"{side}/*.txt")) for side in ("candidate*", "unknown"))
texts = {path: path.read_text(encoding="utf-8") for path in known + unknown}
vectorizer = CountVectorizer(analyzer="char", ngram_range=(3, 3), lowercase=False)
counts = vectorizer.fit_transform(texts[path] for path in known)
often = np.flatnonzero(counts.sum(axis=0) >= 5)


def shares(counts, paths):
    return counts[:, often].multiply([[1 / len(texts[path])] for path in paths]).tocsr()


scaler = MaxAbsScaler()
svm = LinearSVC(C=1).fit(
    scaler.fit_transform(shares(counts, known)), [p.parent.name for p in known]
)
counts = vectorizer.transform(texts[path] for path in unknown)
authors = svm.predict(scaler.transform(shares(counts, unknown))).tolist()
print(json.dumps(dict(zip((path.name for path in unknown), authors, strict=True))))
