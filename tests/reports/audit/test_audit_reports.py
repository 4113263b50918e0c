import contextlib
import csv
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from secondreader.audit import agree, evaluate, moderate, severity
from secondreader.errors import UserError
from secondreader.reports.audit import evaluation_report, moderation_report, severity_report
from secondreader.translation import speaking

HOSTILE = '=1+<script>alert("{x}")</script>'


@pytest.fixture(scope="module")
def results():
    random = np.random.default_rng(0)
    quality = random.normal(2, 1, 120)
    first, second = np.round(quality + random.normal(0, 0.5, (2, 120))).clip(0, 4)
    names, ids = [HOSTILE, "Ek", "Al"] * 40, [f"{HOSTILE}{at}" for at in range(120)]
    known = {"raters": names, "blind": second, "blind_raters": np.repeat([HOSTILE, "Lind"], 60)}
    evaluation = evaluate(
        first, ids=ids, scores=quality, second=second, groups={HOSTILE: names}, originals=names
    )
    return [
        (evaluation_report, evaluation),
        (evaluation_report, agree(first, second, names=(HOSTILE, "b"))),
        (
            moderation_report,
            moderate(first, ids=ids, evidence={HOSTILE: quality}, budget=9, **known),
        ),
        (severity_report, severity(first, **known)),
    ]


@pytest.mark.parametrize("language", ["en", "sv"])
def test_reports_have_charts_but_no_scripts_styles_or_links(results, language):
    for make, result in results:
        with speaking(language):
            report = make(result)
            fragment, page = report.fragment(), report.page()
        html = BeautifulSoup(fragment, "lxml")
        assert html.select("svg[role=img][aria-label]")
        assert not html.select("script, style, [style], [src], [href], h1")
        assert HOSTILE in html.get_text()
        assert "nan" not in fragment.split()
        assert fragment in page
        assert ("Essays" in html.get_text()) == (language == "en")


def test_every_table_is_also_a_file_with_intervals_in_columns(results, tmp_path):
    make, evaluation = results[0]
    make(evaluation).save(tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {
        *["report", "verdict", "agreement", "loss", "confusion-scores", "confusion-markers"],
        *["fairness-1", "fairness-1-explained", "disagreements"],
    }
    with (tmp_path / "agreement.csv").open(encoding="utf-8-sig") as lines:
        row = next(csv.DictReader(lines))
    kappa = evaluation.subject.measures.quadratic_kappa
    assert float(row["quadratic_kappa_low"]) == round(kappa.low, 4)


def test_a_long_scale_is_drawn_in_bands_and_saved_in_full():
    report = evaluation_report(agree(range(61), range(61)))
    chart = BeautifulSoup(report.fragment(), "lxml").select_one("svg.confusion")
    assert len(chart.select("rect")) == 13 * 13
    assert sum(int(text.string) for text in chart.select("g text")) == 61
    assert len(next(t for t in report.tables if t.name == "confusion-markers").rows) == 61


def test_undefined_measures_are_shown_as_such():
    text = BeautifulSoup(evaluation_report(agree("CC", "CC")).fragment(), "lxml").get_text()
    assert "undefined" in text
    assert "None" not in text


GRADE = st.none() | st.integers(0, 3)
ROW = st.tuples(GRADE, GRADE, st.sampled_from([None, 0, 1.5, 40]), st.sampled_from(["", "a", "b"]))


@settings(max_examples=30)
@given(st.lists(ROW, min_size=1, max_size=11))
@pytest.mark.filterwarnings("error")
def test_any_small_table_gives_a_report_or_a_clear_refusal(rows):
    first, second, scores, names = zip(*rows, strict=True)
    people = {"blind": second, "raters": names, "blind_raters": names[::-1]}
    for make, find in [
        (evaluation_report, lambda: agree(first, second, groups={"g": names})),
        (
            evaluation_report,
            lambda: evaluate(first, second=second, scores=scores, groups={"g": names}),
        ),
        (severity_report, lambda: severity(first, expected=scores, **people)),
        (moderation_report, lambda: moderate(first, budget=2, **people)),
    ]:
        with contextlib.suppress(UserError):
            assert not re.search(r"\b(nan|inf|None)\b", make(find()).fragment())


def test_no_risk_is_shown_as_a_certainty_and_no_expected_count_without_its_interval():
    grades = np.repeat(np.arange(6), 50)
    evidence = {"length": np.append(grades[:-1], 0)}
    report = moderation_report(moderate(grades, evidence=evidence, steps=4, budget=9))
    text = BeautifulSoup(report.fragment(), "lxml").get_text()
    assert "<\xa01%" in text
    assert not re.search(r"\b(0|100)%", text)
    curve = next(table for table in report.tables if table.name == "yield")
    assert curve.headings[1:4] == ["expected", "expected_low", "expected_high"]
    assert all(low <= expected <= high for _essays, expected, low, high, _found in curve.rows)
