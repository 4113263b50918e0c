import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from secondreader.groups import Groups

lists = st.lists(st.lists(st.integers(1, 5), max_size=8), min_size=1, max_size=6)


def grouped(lists):
    values = np.array([value for own in lists for value in own], np.intp)
    return Groups.of_sizes(list(map(len, lists))), values


def split(groups, values):
    return groups.split(values.tolist())


@given(lists)
def test_a_groups_figures_are_those_of_its_own_rows(lists):
    groups, values = grouped(lists)
    assert groups.sums(values).tolist() == list(map(sum, lists))
    assert groups.means(values).tolist() == [sum(own) / max(len(own), 1) for own in lists]
    assert groups.maxima(values).tolist() == [max(own, default=0) for own in lists]
    assert groups.varieties(values).tolist() == [len(set(own)) for own in lists]
    assert groups.runs(3)[1].sizes.tolist() == [len(own[2:]) for own in lists]


@given(lists)
def test_neighbours_and_earlier_uses_stay_within_the_group(lists):
    groups, values = grouped(lists)
    assert split(groups, groups.before(values)) == [[0, *own][:-1] for own in lists]
    assert split(groups, groups.after(values)) == [[*own, 0][1:] for own in lists]
    last = {}
    for row, key in enumerate(zip(groups.owners.tolist(), values.tolist(), strict=True)):
        assert groups.uses(values).previous[row] == last.get(key, -1)
        last[key] = row
    counts = groups.uses(values).counts
    assert split(groups, counts) == [[own.count(value) for value in own] for own in lists]


@given(lists)
def test_the_best_come_first_and_ties_keep_their_order(lists):
    groups, values = grouped(lists)
    ranked = [sorted(range(len(own)), key=lambda row, own=own: -own[row]) for own in lists]
    assert split(groups, groups.places[groups.ranked(values)]) == ranked
    assert groups.places[groups.best(values)].tolist() == [own[0] for own in ranked if own]


def test_groups_with_one_label_are_taken_together():
    groups = Groups.of_sizes([2, 1, 0, 2])
    found = {label: rows.tolist() for label, rows in groups.labelled("abca")}
    assert found == {"a": [0, 1, 3, 4], "b": [2], "c": []}
