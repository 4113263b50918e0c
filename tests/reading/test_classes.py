import zipfile
from pathlib import Path

import pytest

import secondreader
from secondreader.errors import UserError
from secondreader.reading import File, Reader, limits, read_class

CASES = Path(__file__).parent.parent / "cases"
ASA = "Åsa Berg_41_assignsubmission_"


@pytest.fixture
def read(zipped):
    return lambda members: read_class(File("c.zip", zipped(members)))


def owners(essays):
    return [(essay.id, essay.name) for essay in essays]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            [f"{ASA}file_a.txt", "Bo_42_assignsubmission_file_a_1.txt"],
            [("41", "Åsa Berg"), ("42", "Bo")],
        ),
        ([f"Task/{ASA}file/drafts/a.txt"], [("41", "Åsa Berg")]),
        (
            ["berg_åsa_late_41_9001_a_2.txt", "ekbo_42_text.html"],
            [("41", "berg_åsa"), ("42", "ekbo")],
        ),
        (
            ["prov_1_2026_åsa.txt", "prov_2_2026_bo.txt"],
            [("prov_1_2026_åsa",) * 2, ("prov_2_2026_bo",) * 2],
        ),
        (["9B/Åsa Berg/Task/a.txt", "9B/Bo Ek/Task/b.txt"], [("Åsa Berg",) * 2, ("Bo Ek",) * 2]),
        (["007/essay.txt", "008/essay.txt"], [("007",) * 2, ("008",) * 2]),
        (["9A/Åsa.txt", "9B/Bo.txt"], [("Åsa",) * 2, ("Bo",) * 2]),
        (["9A\\Åsa.txt", "9A\\Åsa.md"], [("Åsa.txt", "Åsa"), ("Åsa.md", "Åsa")]),
        (["../../007.txt", "Thumbs.db", "a.txt~", "page_files/x.js"], [("007",) * 2]),
    ],
)
def test_each_student_is_told_from_the_files_place(read, paths, expected):
    essays = read({path: f"Text of {path}." for path in paths})
    assert (owners(essays), essays.refused) == (expected, [])


def test_none_of_a_students_several_files_is_dropped_without_a_word(read, zipped):
    essays = read(
        {
            f"{ASA}onlinetext/onlinetext.html": "<p>See the file.</p>",
            f"{ASA}file/all.zip": zipped({"essay.txt": "The essay, which is longer."}),
            f"{ASA}file/essay.md": "The *essay*, which is longer.",
            f"{ASA}file/data.csv": "id,text\n1,Not an essay.",
        }
    )
    assert [(e.id, e.text) for e in essays] == [
        ("41", "The essay, which is longer."),
        ("41-2", "See the file."),
    ]
    assert [(refusal.id, refusal.cause) for refusal in essays.refused] == [("41", "unsupported")]
    assert "essay.md was left out: it repeats" in essays.notes[0]
    assert "onlinetext.html is a further text by Åsa Berg" in essays.notes[1]


def test_names_from_an_old_windows_zip_are_in_its_code_page(zipped):
    packed = zipped({"#sa Bj#rn.txt": "Hej."}).replace(b"#sa Bj#rn", "Åsa Bjørn".encode("cp850"))
    assert read_class(File("c.zip", packed))[0].name == "Åsa Bjørn"


def test_a_folder_is_read_in_natural_order_with_its_zips_and_tables(tmp_path, zipped):
    for name in ("10.txt", "2.txt", ".hidden.txt"):
        (tmp_path / name).write_text("Hello.")
    (tmp_path / "grades.csv").write_text("id,grade\n2,A\n")
    (tmp_path / "late.csv").write_text("id,text\n7,Late.\n")
    (tmp_path / "more.zip").write_bytes(zipped({"3.txt": "Zipped."}))
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nothing")
    essays = read_class(tmp_path)
    assert [essay.id for essay in essays] == ["2", "10", "7", "3"]
    assert [refusal.id for refusal in essays.refused] == ["gone"]
    assert "grades.csv was left out" in essays.notes[0]


def test_one_faulty_table_or_zip_does_not_stop_a_class(read):
    essays = read({"a.csv": 'id,text\n1,"Open\n', "b.zip": "PK\x03\x04 broken", "c.txt": "Fine."})
    assert [essay.id for essay in essays] == ["c"]
    assert [refusal.cause for refusal in essays.refused] == ["corrupt", "corrupt"]


def test_files_with_one_name_get_ids_of_their_own_but_rows_may_not_share_one():
    files = [File("a/essay.txt", b"One."), File("b/essay.txt", b"Two."), File("c.txt", b"Three.")]
    assert [essay.id for essay in Reader(files)] == ["a/essay.txt", "b/essay.txt", "c"]
    with pytest.raises(UserError, match=r"b.csv, row 2: Duplicate id '1', which is also in a.csv"):
        list(Reader(File(name, b"id,text\n1,A.\n") for name in ("a.csv", "b.csv")))


def test_archives_past_a_limit_are_refused(read, zipped, monkeypatch):
    def causes(members):
        return [refusal.cause for refusal in read(members).refused]

    deep = {"a.zip": zipped({"b.zip": zipped({"c.txt": "Deep."})})}
    assert causes(deep) == []
    assert causes({"z.zip": zipped(deep)}) == ["too_large"]
    essays = read({"bomb.txt": b" " * (limits.MAX_FILE_BYTES + 1), "fine.txt": "Fine."})
    assert (len(essays), essays.refused[0].cause) == (1, "too_large")
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 1000)
    assert causes({"a.zip": zipped({"b.txt": "a" * 1000})}) == ["too_large"]
    monkeypatch.setattr(limits, "MAX_ARCHIVE_FILES", 1)
    assert causes({"a.txt": "A.", "b.txt": "B."}) == ["too_large"]


def test_an_empty_locked_or_oddly_packed_zip_says_so(read, zipped):
    assert read({}).refused[0].cause == "empty"
    locked = bytearray(zipped({"a.txt": "A."}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    assert read_class(File("c.zip", bytes(locked))).refused[0].cause == "password"
    packed = zipped({"a.txt": "A."}, zipfile.ZIP_BZIP2)
    assert read_class(File("c.zip", packed)).refused[0].cause == "unsupported"


def test_the_python_api_warns_of_each_refusal_and_raises_if_nothing_was_read():
    with pytest.warns(UserWarning, match=r"uppsats_2\.docx: The file is damaged"):
        essays = secondreader.read_essays(next((CASES / "classes").glob("SVE1*.zip")))
    assert (len(essays), len(essays.refused)) == (3, 1)
    with pytest.raises(secondreader.UserError, match=r"refuse-3\.pdf: .* password"):
        secondreader.read_essays(str(CASES / "essays" / "refuse-3.pdf"))
    with pytest.raises(secondreader.UserError, match=r"nothing\.txt: .* No such file"):
        secondreader.read_essays("nothing.txt")


def test_documents_are_read_from_a_folder_that_is_named_like_a_saved_pages(read, tmp_path):
    members = {"Bo.txt": "One.", "late_files/Åsa.txt": "Two.", "Bo_files/frame.html": "<p>Ad</p>"}
    for path, text in members.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    for essays in (read(members), read_class(tmp_path)):
        assert (owners(essays), essays.refused) == ([("Bo", "Bo"), ("Åsa", "Åsa")], [])
