import os
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import openpyxl
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from roughcut.errors import RoughcutError
from roughcut.files import (
    TABLE_SUFFIXES,
    ReadOptions,
    check_output,
    read_file,
    replacing,
    write_batches,
    write_table,
    write_workbook,
)
from roughcut.files.writing import staging

AWKWARD = pl.DataFrame(
    {
        "=名字": ["=1+1", "-2+3", "@x", "'=1", "+", "a'b\"c,\\d\ne", "{=1}", "http://a.b", "50% {x}", "<r>x</r>"],
        "real": [-1.5, 1e-20, 0.1 + 0.2, 1e300, None, float("inf"), 2, 3, 4, 5],
        "whole": [-1, 2**53 + 1, None, 4, 5, 6, 7, 8, 9, 10],
        "moment": [datetime(2024, 1, 2, 3, 4, 5, 250000), datetime(1850, 1, 1)] * 5,
        "class": ["-", "+"] * 5,
    }
)
SPELLED = "price,code,long,share,ok,day,class\n1.50,007,12345678901234567890,12%,TRUE,31/12/2023,1\n,8,1,5%,FALSE,,2\n"


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_round_trip(suffix, tmp_path):
    write_table(AWKWARD, path := tmp_path / f"out{suffix}")
    assert_frame_equal(read_file(path, ReadOptions()).frame, AWKWARD, check_exact=True)
    assert list(tmp_path.iterdir()) == [path]


def test_csv_is_safe_in_excel(tmp_path):
    write_table(AWKWARD[:2, :2], path := tmp_path / "out.csv")
    assert path.read_text("utf-8") == "\ufeff'=名字,real\n'=1+1,-1.5\n'-2+3,1e-20\n"


def test_a_row_without_values_is_written(tmp_path):
    write_table(pl.DataFrame({"a": [1, None], "b": ["x", None]}), path := tmp_path / "out.csv")
    assert read_file(path, ReadOptions()).frame.height == 2


def test_workbook_holds_no_formula(tmp_path):
    write_workbook({"one": AWKWARD, "two": AWKWARD[:0]}, path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["one", "two"]
    assert {cell.data_type for cell in book["one"]["A"]} == {"s"}


def test_kept_as_spelled(read, tmp_path):
    table, path = read(SPELLED), tmp_path / "out.csv"
    write_table(table.kept(table.frame.columns, path), path)
    assert path.read_text() == SPELLED.replace("31/12/2023", "2023-12-31")
    assert read("a;class\n1.234,50;y\n").kept(["a"], path).item() == "1234.50"


def test_kept_as_values(read):
    table = read(SPELLED)
    expected = (1.5, "007", "12345678901234567890", 0.12, True, date(2023, 12, 31), 1)
    assert table.kept(table.frame.columns, "out.xlsx").row(0) == expected


def test_parquet_keeps_its_types(tmp_path):
    frame = pl.DataFrame({"a": [1.0], "b": [1], "c": ["x"]}).cast({"a": pl.Float32, "b": pl.Int8, "c": pl.Categorical})
    frame.write_parquet(path := tmp_path / "in.parquet")
    assert_frame_equal(read_file(path, ReadOptions()).kept(["c", "a", "b"], "out.parquet"), frame["c", "a", "b"])


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"a": range(1_048_576)}),
        pl.DataFrame([range(16_385)], orient="row"),
        pl.DataFrame({"a": ["x" * 40_000]}),
    ],
    ids=["rows", "columns", "text"],
)
def test_what_a_sheet_cannot_hold(frame, tmp_path):
    with pytest.raises(RoughcutError, match=r"\.csv or \.parquet"):
        write_table(frame, tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.json").write_text("old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with replacing(path) as temporary:
        temporary.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.doc", "End its name with"),
        ("absent/out.csv", "no folder"),
        ("folder.csv", "is a folder"),
        *((name, "is an input") for name in ("in.csv", "soft.csv", "hard.csv", "folder.csv/../in.csv")),
    ],
)
def test_refused_outputs(name, message, tmp_path):
    (source := tmp_path / "in.csv").write_text("a")
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "soft.csv").symlink_to(source)
    os.link(source, tmp_path / "hard.csv")
    with pytest.raises(RoughcutError, match=message):
        check_output(tmp_path / name, ["-", source])


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
@pytest.mark.parametrize("pieces", [1, 2])
def test_times_zones_and_enums_under_names_that_look_like_patterns(suffix, pieces, tmp_path):
    values = {
        "^a$": [timedelta(hours=26, seconds=1.5), timedelta(minutes=-30)],
        "^.*$": [time(8, 30), time(23, 59, 59)],
        "*": [datetime(2024, 1, 2, 3, 4, tzinfo=UTC), datetime(2024, 7, 1, 22, tzinfo=UTC)],
        "a": ["high", "low"],
    }
    types = [pl.Duration("ns"), pl.Time, pl.Datetime("us", "Asia/Kolkata"), pl.Enum(["low", "mid", "high"])]
    frame = pl.DataFrame(
        [pl.Series(own).cast(dtype) for own, dtype in zip(values.values(), types, strict=True)], list(values)
    )
    write_batches(frame.iter_slices(2 // pieces), path := tmp_path / f"out{suffix}")
    values["*"] = [moment.replace(tzinfo=None) for moment in values["*"]]
    if suffix == ".arff":
        values |= {"^a$": ["26:00:01.5", "-0:30:00"], "^.*$": ["08:30:00", "23:59:59"]}
    assert read_file(path, ReadOptions()).frame.to_dict(as_series=False) == values


def test_arff_has_the_dates_that_weka_reads_and_levels_in_order(tmp_path):
    frame = pl.DataFrame(
        {"at": [datetime(2024, 1, 2, 10, 0, 0, 123456)], "grade": pl.Series(["b"], dtype=pl.Enum(["c", "b"]))}
    )
    write_table(frame, path := tmp_path / "out.arff")
    assert path.read_text().endswith(
        """@attribute at date "yyyy-MM-dd HH:mm:ss.SSS"\n@attribute grade {c,b}\n\n"""
        "@data\n'2024-01-02 10:00:00.123',b\n"
    )


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
@pytest.mark.parametrize("held", [1, 10**9], ids=["staged on disk", "in memory"])
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_disk_that_fills_in_the_middle_of_batches(suffix, held, tmp_path, monkeypatch):
    import resource

    monkeypatch.setattr(staging, "HELD_BYTES", held)
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Python would keep a .pyc file that the limit cuts short.
    frame, before = (
        pl.DataFrame({"a": np.random.default_rng(0).random(40_000)}),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        with pytest.raises(RoughcutError, match=r"^Cannot write '.*': File too large\.$"):
            write_batches(frame.iter_slices(20_000), tmp_path / f"out{suffix}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("names", [("a", "b"), ("=a", "^é$")])
@pytest.mark.parametrize(
    "last",
    [(["x"], ["y"]), (["é"], ["y"]), ([None], [None]), ([1], ["-y"]), (["x"],)],
    ids=["alike", "not ASCII", "an empty row", "another type", "fewer columns"],
)
def test_text_in_batches_is_written_as_if_whole(names, last, tmp_path):
    awkward = ["=1+1", "'=x", "", None, "NA", 'a "b", c', "two\nlines", "\r", " x ", "-1.50", "#"]
    first = pl.DataFrame([awkward, list(map(str, range(len(awkward))))], schema=["a", "b"], orient="col")
    late = pl.DataFrame(list(last), schema=["a", "b"][: len(last)], orient="col").cast({pl.Null: pl.String})
    whole = pl.concat([first, late], how="diagonal_relaxed")
    plain = whole.cast({pl.String: pl.Categorical})
    for frame in (first, late, plain):
        frame.columns = list(names[: frame.width])
    assert write_batches([first[:3], first[3:], late], tmp_path / "batches.csv") == whole.shape
    write_table(plain, tmp_path / "whole.csv")
    assert (tmp_path / "batches.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
