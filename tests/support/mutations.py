"""Hypothesis strategies that change a well-formed JSON value a little, which reaches further than random JSON."""

from copy import deepcopy

from hypothesis import strategies as st

AWKWARD = [None, True, -1, 0, 1, 2, 4, 7, 99, 0.5, 10**6, -(10**6), 2**53, 10**30, "", "bob", "goblin", "orc", "ann"]
AWKWARD += ["1d6", "100d100", "wilder", "\0", "x" * 200, "x" * 201, [], [[]], {}, {"a": 1}, {"hp": 1}]

values = st.sampled_from(AWKWARD) | st.integers(-20, 20) | st.text(max_size=8)


def _places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def mutated(draw, original, least=1):
    """A copy with up to three of its parts replaced or dropped."""
    copy = deepcopy(original)
    for _ in range(draw(st.integers(least, 3))):
        if places := list(_places(copy)):
            holder, key = places[draw(st.integers(0, len(places) - 1))]
            if draw(st.integers(0, 4)) == 4:
                del holder[key]
            else:
                holder[key] = deepcopy(draw(values))
    return copy
