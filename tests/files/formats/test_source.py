"""Encodings."""

import pytest

from roughcut.errors import RoughcutError
from roughcut.files import read_table

from samples import CASES


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", "年龄,收入,类别"),
        ("gbk", "温度,x,class"),
        ("gbk", "a,b,类别"),
        ("gbk", "花萼长度,花萼宽度,品种"),
        ("cp1252", "Größe,Länge,Klasse"),
        ("cp1252", "âge,durée,class"),
        ("cp1252", "t °C,price €,µg"),
        ("iso8859-2", "wysokość,długość,jakość"),
        ("cp949", "나이,혈압,결과"),
        ("cp1251", "возраст,доход,класс"),
        ("koi8-r", "возраст,доход,класс"),
        ("cp1254", "yaş,ağırlık,sınıf"),
        ("cp1250", "wysokość,długość,jakość"),
        ("cp932", "年齢,収入,区分"),
        ("big5", "年齡,收入,類別"),
        ("cp1252", "año,niños,clase"),
        ("utf-16-be", "年龄,收入,类别"),
    ],
)
def test_encodings(encoding, names, read):
    table = read((names + "\n" + "1.5,20,a\n2.5,31,b\n" * 500).encode(encoding))
    assert table.frame.columns == names.split(",")
    assert "encoding option" in str(table.notes[0])


@pytest.mark.parametrize("others", ["x,class", "id,weight,dose,result"])
@pytest.mark.parametrize(
    "name",
    ["temp (°C)", "price (£)", "size (µm)", "temp (°C),price (£),size (µm)", "area (m²)", "µg/m³", "mean ± sd", "€"],
)
def test_western_signs_in_names(name, others, read):
    names = f"{name},{others}".split(",")
    content = ",".join(names) + "\n" + f"{'1.5,' * (len(names) - 1)}a\n" * 20
    assert read(content.encode("cp1252")).frame.columns == names


@pytest.mark.parametrize(("cell", "value"), [("£12", 12), ("12 €", 12), ("12½", "12½"), ("12µm", "12µm")])
def test_western_signs_in_values(cell, value, read):
    assert read(f"x,y\n{cell},a\n{cell},b\n".encode("cp1252")).frame["x"].to_list() == [value, value]


def test_repeated_chinese_values(read):
    content = "x,class\n" + "".join(f"{at},{'是否'[at % 2]}\n" for at in range(999))
    assert read(content.encode("gbk")).frame["class"][:2].to_list() == ["是", "否"]


def test_a_late_letter_decides_the_encoding(read):
    table = read(("x,class\n" + "1,a\n" * 100_000 + "2,Müller\n").encode("cp1252"))
    assert table.frame["class"][-1] == "Müller"


def test_encoding_option(read):
    content = "возраст,класс\n1,да\n".encode("cp1251")
    assert read(content, encoding="cp1251").target == "класс"
    with pytest.raises(RoughcutError, match="Row 1 is not utf-8"):
        read(content, encoding="utf-8")
    with pytest.raises(RoughcutError, match="no encoding 'klingon'"):
        read(content, encoding="klingon")


@pytest.mark.parametrize(("name", "first"), [("cp949", "나이"), ("cp1251", "возраст"), ("cp932", "温度")])
def test_cases(name, first):
    assert read_table(CASES / f"{name}.csv")[0].columns[0] == first
