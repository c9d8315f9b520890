"""Classes, forums and searches whose answers are known, drawn from corpora of labelled authors.

Like protocol.py, this needs nothing of whosehand. No work is ever on both sides of a question.
"""

from protocol import WORD, take


def size(works):
    return sum(len(WORD.findall(work)) for work in works)


def up_to(works, words, chance):
    return take(list(works), words, chance) or list(works)


def writers(authors, names, number, chance, questioned=500, known=2000):
    """For up to `number` authors: a new text, and earlier works of at least 300 words."""
    found = {}
    for name in chance.sample(sorted(names), len(names)):
        works = chance.sample(authors[name], len(authors[name]))
        if (new := take(works, questioned, chance)) and size(works[:4]) >= 300:
            found[name] = "\n".join(new), up_to(works, known, chance)
        if len(found) == number:
            break
    return found


def forum(authors, names, accounts, hidden, chance, words=1200):
    """Accounts by name, and the pairs that share a writer.

    Every account has up to `words` words from half of a writer's works, so that its length does
    not tell whether the other half is there too. The writers who have most are taken first.
    """
    halves = {}
    for name in chance.sample(sorted(names), len(names))[: 5 * accounts]:
        works, two = chance.sample(authors[name], len(authors[name])), ([], [])
        sizes = [0, 0]
        for work in works[:60]:
            two[smaller := sizes[1] < sizes[0]].append(work)
            sizes[smaller] += size([work])
        halves[name] = min(*sizes, words), two
    chosen = sorted(halves, key=lambda name: -halves[name][0])[: accounts - hidden]
    chosen = [name for name in chance.sample(chosen, len(chosen)) if halves[name][0]]
    found = {f"{name}a": up_to(halves[name][1][0], words, chance) for name in chosen}
    found |= {f"{name}b": up_to(halves[name][1][1], words, chance) for name in chosen[:hidden]}
    return found, {(f"{name}a", f"{name}b") for name in chosen[:hidden]}
