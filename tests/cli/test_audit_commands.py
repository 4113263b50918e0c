import csv
import json
from pathlib import Path

import numpy as np
import pytest

from secondreader.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as lines:
        writer = csv.DictWriter(lines, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def marks(tmp_path):
    """A table without texts, in which teacher 0 is generous."""
    random = np.random.default_rng(0)
    quality, teacher = random.normal(2.3, 1, 300), np.arange(300) % 6
    impressions = np.stack([quality + 1.2 * (teacher == 0), quality]) + random.normal(
        0, 0.4, (2, 300)
    )
    grade, blind = np.array(list("FEDCBA"))[impressions.round().clip(0, 5).astype(int)]
    length = np.round(500 + 100 * quality + random.normal(0, 50, 300), 1)
    columns = zip([f"{n:03}" for n in range(300)], grade, blind, teacher, length, strict=True)
    headings = ["id", "grade", "second", "teacher", "length"]
    return write(tmp_path / "marks.csv", [dict(zip(headings, c, strict=True)) for c in columns])


def test_agree_reads_swedish_excel_and_prints_the_fixed_keys(run, tmp_path):
    table = tmp_path / "betyg.csv"
    table.write_bytes("Elev;Lärare;Blind\n1;0;0,0\n2;1,5; 1\n3;2;1\n4;1;\n".encode("cp1252"))
    status, out, err = run("agree", table, "lärare", "BLIND", "--json")
    found = json.loads(out)
    assert (status, found["n"], found["exact"], found["adjacent"]) == (0, 3, 1 / 3, 2 / 3)
    assert found["linear_kappa"] == pytest.approx(1 - 4.5 / 8.5)
    assert found["confusion"][4] == [0, 0, 1, 0, 0]
    assert "The scale 0-2:0.5 was inferred" in err


def test_an_undefined_kappa_is_null(run, tmp_path):
    table = write(tmp_path / "same.csv", [{"a": "G", "b": "g"}] * 3)
    assert json.loads(run("agree", table, "a", "b", "--json")[1])["quadratic_kappa"] is None


def test_agree_prints_a_verdict_and_writes_a_report(run, marks, tmp_path):
    status, out, _err = run(
        "agree", marks, "grade", "second", "--group-column", "teacher", "--out", tmp_path / "r"
    )
    assert status == 0
    assert "difference for teacher “0”" in out.splitlines()[2]
    assert "<svg" in (tmp_path / "r" / "report.html").read_text(encoding="utf-8")


def test_another_systems_scores_need_no_text(run, marks):
    found = json.loads(
        run("evaluate", marks, "--score-column", "length", "--second-column", "second", "--json")[1]
    )
    assert found["n"] == found["beside"]["markers"]["n"] == 300
    assert 0.6 < found["r"] < 0.9


def test_a_round_goes_from_queue_to_blind_grades_to_the_next_queue(run, marks, tmp_path):
    options = [marks, "--evidence-column", "length", "--rater-column", "teacher", "--budget", "10%"]
    status, _out, err = run("moderate", *options, "--out", tmp_path / "one.csv")
    queue, second = read(tmp_path / "one.csv"), {row["id"]: row["second"] for row in read(marks)}
    assert (status, list(queue[0])[:4]) == (0, ["id", "grade", "risk", "reason"])
    assert sorted(row["id"] for row in queue) == sorted(second)
    assert "0: Looks generous, unconfirmed" in err

    assert "no blind grades yet" in run("moderate", *options, "--previous", tmp_path / "one.csv")[2]

    chosen = [row for row in queue if row["selected"]]
    for row in chosen:
        row |= {"blind": second[row["id"]].lower(), "blind_rater": "Ek"}
    filled = write(tmp_path / "filled.csv", queue)
    assert "holds blind grades" in run("moderate", *options, "--out", filled)[2]
    mistyped = write(tmp_path / "typo.csv", [queue[0] | {"blind": "Q"}, *queue[1:]])
    assert "typo.csv, row 2: The grade “Q”" in run("moderate", *options, "--previous", mistyped)[2]
    _status, _out, err = run(
        "moderate",
        *options,
        "--previous",
        filled,
        "--out",
        tmp_path / "two.csv",
        "--report",
        tmp_path / "r",
    )
    later = read(tmp_path / "two.csv")
    assert "0: Generous, confirmed by blind grades" in err
    assert {row["id"] for row in later if row["blind"]} == {row["id"] for row in chosen}
    assert not any(row["blind"] and row["selected"] for row in later)
    assert read(tmp_path / "r" / "raters.csv")[0]["rater"] == "0"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("agree {} grade third", "no column 'third'"),
        ("agree {} grade GRADE", "two different"),
        ("agree {} grade second --scale 1-5", "row 2: “"),
        ("moderate {}", "--text-column"),
        ("moderate {} --evidence-column second", "row 2, column 'second'"),
        ("moderate {} --evidence-column length --budget lots", "whole number"),
        ("moderate {} --evidence-column length --out {}", "never overwritten"),
        ("moderate {} --blind-column grade", "both the grades and"),
        ("evaluate {} --score-column length --train-on mean", "needs --second-column"),
    ],
)
def test_a_mistake_gets_a_line_that_names_it(run, marks, arguments, cause):
    status, out, err = run(*(marks if word == "{}" else word for word in arguments.split()))
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


def test_a_report_never_replaces_its_input(run, marks):
    table = marks.rename(marks.with_name("agreement.csv"))
    before = table.read_bytes()
    assert run("agree", table, "grade", "second", "--out", table.parent)[0] == 2
    assert table.read_bytes() == before


@pytest.mark.parametrize(("language", "method"), [("en", "default"), ("sv", "paper")])
def test_evaluate_sets_the_scorer_beside_its_baselines(run, tmp_path, language, method):
    options = ["--method", method, "--second-column", "blind", "--json", "--out", tmp_path]
    status, out, _err = run("evaluate", EXAMPLES / language / "class.csv", *options)
    found = json.loads(out)
    assert (status, found["n"]) == (0, 30)
    assert {*found["beside"], method} == {method, "markers", "paper", "length", "most_common"}
    assert list(found["trained_on"]) == ["first", "second", "mean"]
    assert found["trained_on"]["first"]["confusion"] == found["confusion"]
    assert found["quadratic_kappa"] > 0.4
    assert found["features"][0]["r"] == pytest.approx(
        float(read(tmp_path / "features.csv")[0]["r"]), abs=1e-4
    )
    assert found["learning_curve"]["more"] == 70


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_slip_and_a_declined_essay_head_the_queue(run, tmp_path, method):
    rows = read(EXAMPLES / "en" / "class.csv")
    weakest = min(rows, key=lambda row: len(row["text"]))
    weakest["grade"] = "A"
    rows.append(rows[0] | {"id": "empty", "text": "", "grade": "B", "blind": ""})
    table = write(tmp_path / "class.csv", rows)
    options = ["--method", "paper", "--blind-column", "blind"] if method == "paper" else []
    assert run("moderate", table, *options, "--out", tmp_path / "queue.csv")[0] == 0
    queue = read(tmp_path / "queue.csv")
    doubtful = {row["id"]: row["reason"] for row in queue if float(row["risk"]) > 0.5}
    assert len(queue) == 31
    assert method == "paper" or len(doubtful) == 2
    assert doubtful[weakest["id"]].startswith("Graded A, but")
    assert "declined" in doubtful["empty"]


def test_a_column_called_score_is_no_rival_once_it_has_another_role(run, tmp_path):
    table = write(tmp_path / "t.csv", [{"grade": n % 4, "score": n % 4 + 0.1} for n in range(12)])
    assert json.loads(run("evaluate", table, "--score-column", "score", "--json")[1])["exact"] == 1


def test_a_report_replaces_the_earlier_one_and_nothing_else(run, marks, tmp_path):
    folder = tmp_path / "r"
    run("agree", marks, "grade", "second", "--group-column", "teacher", "--out", folder)
    (folder / "summary.csv").write_text("mine")
    assert run("agree", marks, "grade", "second", "--out", folder)[0] == 0
    assert not list(folder.glob("fairness*"))
    status, _out, err = run("moderate", marks, "--evidence-column", "length", "--report", folder)
    assert (status, (folder / "summary.csv").read_text()) == (2, "mine")
    assert "summary.csv is no part of a report" in err
    assert (folder / "verdict.csv").exists()


def test_a_queue_is_read_back_after_a_spreadsheet_dropped_its_ids_zeros(run, marks, tmp_path):
    options = marks, "--evidence-column", "length"
    run("moderate", *options, "--budget", 5, "--out", tmp_path / "one.csv")
    queue = read(tmp_path / "one.csv")
    saved = [row | {"id": int(row["id"]), "blind": row["selected"] and "C"} for row in queue]
    previous = write(tmp_path / "saved.csv", saved)
    run("moderate", *options, "--previous", previous, "--out", tmp_path / "two.csv")
    remarked = {row["id"] for row in read(tmp_path / "two.csv") if row["blind"]}
    assert remarked == {row["id"] for row in queue if row["selected"]}


@pytest.mark.parametrize(
    ("grades", "scores", "scale", "exact"),
    [
        ([1, 2, 3, 4], [1, 2, 3, 5], "1-5", 0.75),
        ([2, 4, 6, 8], [2, 5, 6, 9], "2-9", 0.5),
        ([1, 2, 3, 4], [1, 2.5, 3, 4], "1-4", 0.75),
        ([1, 2, 3, 4], [0.93, 2.1, 3.2, 4.61], "1-4", 1.0),
        ([1, 2, 3, 4], [20, 40, 60, 80], "1-4", 0.25),
    ],
)
def test_only_scores_that_are_grades_count_for_the_inferred_scale(
    run, tmp_path, grades, scores, scale, exact
):
    rows = [{"grade": g, "system": s} for g, s in zip(grades, scores, strict=True)]
    table = write(tmp_path / "scores.csv", rows * 10)
    found = json.loads(run("evaluate", table, "--score-column", "system", "--json")[1])
    assert (found["scale"], found["exact"]) == (scale, exact)


def test_a_scorer_that_passes_the_same_essays_has_no_mean_difference(run, tmp_path):
    rows = [{"grade": 1, "system": 0.8}] * 27 + [{"grade": 0, "system": 0.2}] * 3
    table = write(tmp_path / "passes.csv", rows)
    found = json.loads(run("evaluate", table, "--score-column", "system", "--json")[1])
    assert (found["exact"], found["mean_difference"]) == (1, 0)


def test_reasons_and_reports_come_in_swedish_when_asked(run, marks, tmp_path):
    options = "--evidence-column", "length", "--report-language", "sv", "--report", tmp_path / "r"
    _status, out, err = run("moderate", marks, *options)
    first = next(csv.DictReader(out.splitlines()))
    assert first["reason"].startswith("Fick")
    assert first["direction"] in ("too high", "too low")
    assert float(first["risk_low"]) < float(first["risk"]) < float(first["risk_high"])
    assert "Väntade avvikande betyg totalt" in err
    assert 'lang="sv"' in (tmp_path / "r" / "report.html").read_text(encoding="utf-8")


def test_a_corrected_blind_grade_is_never_replaced(run, marks, tmp_path):
    out = tmp_path / "queue.csv"
    options = marks, "--blind-column", "second", "--budget", 5, "--out", out
    assert run("moderate", *options)[0] == run("moderate", *options)[0] == 0
    first, *rest = read(out)
    write(out, [first | {"blind": "A" if first["blind"] != "A" else "B"}, *rest])
    assert "holds blind grades" in run("moderate", *options)[2]


def test_a_grade_that_was_changed_after_its_re_marking_is_pointed_out(run, marks, tmp_path):
    rows = read(marks)
    blind = "A" if rows[0]["grade"] != "A" else "B"
    entry = rows[0] | {"blind": blind, "blind_rater": "", "probability": 1}
    options = marks, "--evidence-column", "length", "--previous", write(tmp_path / "q.csv", [entry])
    assert "no longer" not in run("moderate", *options)[2]
    write(marks, [rows[0] | {"grade": blind}, *rows[1:]])
    assert "no longer the one in the queue: 1, such as 000" in run("moderate", *options)[2]
