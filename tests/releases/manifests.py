"""A manifest maps each subject to facts about it. Later code may add to it, and take nothing away.

A fact that starts with `needs` is the reverse: what old data or an old caller must supply.
It may go, and a subject that has been released may get no new one.
"""

import json

NEEDS = "needs "


def gathered(facts):
    """From pairs of a subject and a fact. A fact of None says only that the subject exists."""
    found = {}
    for subject, fact in facts:
        found.setdefault(subject, set()).add(fact)
    return {subject: sorted(found[subject] - {None}) for subject in sorted(found)}


def broken(kept, now):
    """The promises of `kept` that `now` does not keep."""
    found = []
    for subject, facts in kept.items():
        if subject not in now:
            found.append(f"{subject} is missing")
            continue
        for fact in sorted(set(facts) ^ set(now[subject])):
            if fact.startswith(NEEDS) and fact not in facts:
                found.append(f"{subject} also {fact}")
            elif not fact.startswith(NEEDS) and fact in facts:
                found.append(f"{subject} lacks `{fact}`")
    return found


def read(path):
    return json.loads(path.read_text("utf-8"))


def write(path, manifest):
    """One subject a line, so that two releases can be compared."""
    lines = (json.dumps(dict([each]), ensure_ascii=False)[1:-1] for each in manifest.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
