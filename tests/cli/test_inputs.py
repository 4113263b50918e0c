import argparse
from pathlib import Path

import pytest

from secondreader.cli.inputs import Inputs, add_input_arguments, text_output, write_rows
from secondreader.errors import UserError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    for name, content in {"a.txt": "One.", "b.txt": "Two words.", "c.txt": ""}.items():
        Path("class", name).write_text(content)
    Path("grades.csv").write_text("id,grade\na,A\nz,F\n")


def inputs_of(line, **options):
    parser = argparse.ArgumentParser()
    add_input_arguments(parser)
    parser.add_argument("--out", type=Path)
    return Inputs(parser.parse_args(line.split()), **options)


def short_only(essays):
    if any(" " in essay.text for essay in essays):
        raise UserError("Too long.")
    return [len(essay.text) for essay in essays]


def test_a_refused_file_is_named_and_the_rest_are_read(capsys):
    inputs = inputs_of("class")
    assert ([essay.id for essay in inputs], inputs.status) == (["a", "b"], 1)
    assert capsys.readouterr() == ("", "secondreader: class/c.txt: The file is empty.\n")


def test_a_file_given_twice_is_read_once():
    inputs = inputs_of("class/a.txt ./class/../class/a.txt")
    assert (len(list(inputs)), inputs.status) == (1, 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [("class/c.txt", "class/c.txt: The file is empty."), ("class/b.txt", "class/b.txt: Too long.")],
)
def test_a_lone_failure_is_the_commands_one_error(capsys, line, message):
    with pytest.raises(UserError, match=message):
        list(inputs_of(line).map(short_only))
    assert capsys.readouterr().err == ""


def test_an_essay_that_the_function_refuses_is_named_and_skipped(capsys):
    inputs = inputs_of("class/b.txt class/a.txt")
    assert [(essay.id, result) for essay, result in inputs.map(short_only)] == [("a", 4)]
    assert (inputs.status, capsys.readouterr().err) == (1, "secondreader: class/b.txt: Too long.\n")


def test_a_faulty_row_stops_the_run_before_any_work(capsys):
    Path("t.csv").write_text("id,text\n1,A.\n2,B.\n1,C.\n")
    with pytest.raises(UserError, match="row 4"):
        list(inputs_of("t.csv").map(print))
    assert capsys.readouterr().out == ""


def test_grades_are_joined_and_the_unmatched_listed(capsys):
    essays = list(inputs_of("class/a.txt class/b.txt --grades grades.csv", graded=True))
    assert [essay.grade for essay in essays] == ["A", None]
    said = capsys.readouterr().err
    assert "matches 'b'" in said
    assert "matches 'z'" in said


def test_files_alone_have_no_grades():
    with pytest.raises(UserError, match="--grades"):
        list(inputs_of("class", graded=True))


@pytest.mark.parametrize(
    "line",
    [
        "grades.csv --out ./class/../grades.csv",
        "class --out class/a.txt",
        "class --out class",
        ". --out class",
        "class --grades grades.csv --out grades.csv",
        "grades.csv --out link.csv",
    ],
)
def test_an_input_is_never_the_output(line):
    Path("link.csv").symlink_to("grades.csv")
    with pytest.raises(UserError, match="never overwritten"):
        inputs_of(line)


def test_other_mistakes_in_the_options_show_before_the_work():
    with pytest.raises(UserError, match="never overwritten"):
        inputs_of("class --out grades.csv", also=[None, Path("grades.csv")])
    with pytest.raises(UserError, match="cannot be written"):
        inputs_of("class --out grades.csv/out.csv")
    with pytest.raises(UserError, match="no language pack"):
        inputs_of("class --language xx")


def test_results_go_to_standard_output_or_replace_the_file_whole(capsys):
    write_rows(None, ["id"], [["007"]])
    assert capsys.readouterr().out == "id\n007\n"
    with pytest.raises(KeyboardInterrupt), text_output(Path("grades.csv")) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert Path("grades.csv").read_text().startswith("id,grade")
