"""Reading vectors from every supported format, and the errors for ambiguous or invalid files."""

import io
import sys

import numpy as np
import pytest
from scipy.io import mmwrite, savemat
from scipy.sparse import coo_array, csc_array

from certify.errors import InputError
from certify.tables.layout import Layout
from certify.tables.reader import read_table

MATRIX = [[3.5, -4.25, 1200.5], [0.125, 2, -0.75]]
COLUMN = [[3.5, -4.25, 0.05]]


class ContentReader:
    """Reads content through a file at `path`, and records the notes of the last read."""

    def __init__(self, path):
        self.path = path
        self.notes = None

    def read_rows(self, content, **options):
        """Return the vectors of `content`, after checking that an exact read gives the same."""
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        layout = Layout(**options)
        table = read_table(self.path, layout)
        exact_table = read_table(self.path, layout, exact=True)
        assert exact_table.to_floats().tolist() == table.to_floats().tolist()
        self.notes = "; ".join(table.skip_notes)
        return table.to_floats().tolist()


@pytest.fixture
def reader(tmp_path):
    return ContentReader(tmp_path / "y")


def save_to_bytes(save, *arrays, **keywords):
    """Return the bytes that `save(file, *arrays, **keywords)` writes."""
    file = io.BytesIO()
    save(file, *arrays, **keywords)
    return file.getvalue()


def save_npy_to_bytes(array):
    return save_to_bytes(np.save, array)


@pytest.mark.parametrize(
    "content",
    [
        "3.5,-4.25,1200.5\n0.125,2,-0.75",
        "\ufeff3.5, -4.25, 1200.5\r\n\r\n+.125, 2., -7.5E-1\r\n",
        "3.5\t-4.25\t1,200.5\r0.125\t2\t\u22120.75\r",
        "  3.5   -4.25  1200.5\n  0.125  2     -0.75\n",
        "3,5;-4,25;1.200,5\n0,125;2;-0,75\n",
        "3,5 -4,25 1200,5\n0,125 2 -0,75\n",
        '"3,5","-4,25","1\u202f200,5"\n"0,125",2,"-0,75"\n',
        "0.35D+01 -0.425d1 1.2005D3\n1.25D-01 2D0 -7.5D-1\n",
        "# saved by a script, 2 rows\n3.5 -4.25 1200.5\n0.125 2 -0.75\n",
        "[[3.5, -4.25, 1200.5],\n [0.125, 2, -0.75]]",
        save_npy_to_bytes(np.asfortranarray(MATRIX).astype(">f8")),
        str(np.array(MATRIX)),
        repr(np.array(MATRIX)),
        repr(np.float32(MATRIX)),
        "tensor([[3.5, -4.25, 1200.5],\n        [0.125, 2., -0.75]], device='cuda:0')",
        str([list(row) for row in np.array(MATRIX)]),
        "[3.5 -4.25 1200.5; 0.125 2 -0.75]",
        "# name: y\n# type: matrix\n# rows: 2\n# columns: 3\n 3.5 -4.25 1200.5\n .125 2 -.75\n",
        save_to_bytes(np.savez_compressed, y=MATRIX),
        save_to_bytes(savemat, {"y": MATRIX}),
        save_to_bytes(savemat, {"y": csc_array(MATRIX)}),
        save_to_bytes(mmwrite, np.array(MATRIX)),
        save_to_bytes(mmwrite, coo_array(MATRIX)),
    ],
)
def test_each_format_gives_same_matrix(reader, content):
    assert reader.read_rows(content) == MATRIX
    assert reader.notes == ""


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Results,,\n,,\n3.5,-4.25,1200.5\n0.125,2,-0.75", "lines up to 1"),
        ("Run 3; final\n\na,b,c\n3.5,-4.25,1200.5\n0.125,2,-0.75", "lines up to 3"),
        ("größe,b,c\n3.5,-4.25,1200.5\n0.125,2,-0.75".encode("cp1252"), "lines up to 1"),
        ("икс,игрек,зет\n3.5,-4.25,1200.5\n0.125,2,-0.75".encode("cp1251"), "lines up to 1"),
        ('"a" "b" "c"\n"7" 3.5 -4.25 1200.5\n"3" 0.125 2 -0.75', "as row numbers"),
        *(
            (f"the 3.5 -4.25 1200.5\n{label} 0.125 2 -0.75", "column 1 was skipped as text")
            for label in '-,;|".'
        ),
        (",0,1,2\n0,3.5,-4.25,1200.5\n1,0.125,2,-0.75", "column 1 was skipped as row numbers"),
        ('"a" "b" "c"\n"1" 3.5 -4.25 1200.5\n"2" 0.125 2 -0.75', "as row numbers"),
        ("a,b,c\r\n3.5,-4.25,1200.5\r\n0.125,2,-0.75\r\n,,\r\n,,\r\n", "empty rows at the end"),
        ("first,3.5,-4.25,1200.5,ok\nsecond,0.125,2,-0.75,ok", "column 5 was skipped as text"),
        (",3.5,-4.25,1200.5,\n,0.125,2,-0.75,", "empty columns"),
    ],
)
def test_skipped_content_is_reported(reader, content, note):
    assert reader.read_rows(content) == MATRIX
    assert note in reader.notes


@pytest.mark.parametrize(
    "content",
    [
        "3.5\n-4.25\n0.05",
        'Title\n""\ny\n3.5\n-4.25\n.05\n\n',
        "3.5\n\n-4.25\n0.05",
        "3.5\n# a remark\n-4.25\n0.05",
        '"x"\n"1" 3.5\n"2" -4.25\n"3" 0.05',
        "значение\n3.5\n-4.25\n0.05".encode("cp1251"),
        "[ 3.5  -4.25  0.05]",
        "[3.5,-4.25,0.05]",
        save_npy_to_bytes(np.transpose(COLUMN)),
    ],
)
def test_single_column_is_one_vector(reader, content):
    assert reader.read_rows(content) == COLUMN


def test_fortran_exponent_without_letter_is_parsed(reader):
    assert reader.read_rows("0.15-100 -0.2+101") == [[0.15e-100, -0.2e101]]


@pytest.mark.parametrize(
    ("content", "expected_with_point", "expected_with_comma"),
    [
        ("3,5\n-4,25\n0,05", [[3, 5], [-4, 25], [0, 5]], COLUMN),
        ("1,234\t5", [[1234, 5]], [[1.234, 5]]),
        ("1.234;5", [[1.234, 5]], [[1234, 5]]),
    ],
)
def test_ambiguous_decimal_mark_requires_option(
    reader, content, expected_with_point, expected_with_comma
):
    with pytest.raises(InputError, match="--decimal"):
        reader.read_rows(content)
    assert reader.read_rows(content, decimal=".") == expected_with_point
    assert reader.read_rows(content, decimal=",") == expected_with_comma


@pytest.mark.parametrize(
    ("content", "option", "options", "expected"),
    [
        ("1,034.5\n2,000.25", "--delimiter none", {"delimiter": "\0"}, [[1034.5, 2000.25]]),
        ("1,234.5\n2,500.25", "--delimiter comma", {"delimiter": ","}, [[1, 234.5], [2, 500.25]]),
        ("1,034.5,2\n2,000.25,3", "--delimiter", {"delimiter": ","}, [[1, 34.5, 2], [2, 0.25, 3]]),
        ("1 234,5\n2 500,25", "--delimiter", {"delimiter": "\0"}, [[1234.5, 2500.25]]),
        ("1 234.5\n12.5", "--delimiter none", {"delimiter": "\0"}, [[1234.5, 12.5]]),
        ("Wert\n1,5\n3,25", "--decimal comma", {"decimal": ","}, [[1.5, 3.25]]),
        ("3,4\n6,8", "--delimiter comma", {"delimiter": ","}, [[3, 4], [6, 8]]),
        ("1,2\n3", "--decimal comma", {"decimal": ","}, [[1.2, 3]]),
        ("1\n" * 2000 + "3,5", "--decimal comma", {"decimal": ","}, [[1] * 2000 + [3.5]]),
        ("a 1,3\nb 2,4", "--delimiter", {"delimiter": ","}, [[3, 4]]),
        ("a,b\n1,-2\n,\n3,-4", "--skip-blank", {"skip_blank": True}, [[1, -2], [3, -4]]),
        ("a,b\n,\n1,-2\n3,-4", "--skip-blank", {"skip_blank": True}, [[1, -2], [3, -4]]),
        ('1.5\n2\n""', "line 3 .*--skip-blank", {"skip_blank": True}, [[1.5, 2]]),
        ('1.5\n""\n2', "line 2 .*--skip-blank", {"skip_blank": True}, [[1.5, 2]]),
        ("0,1,2\n.5,.5,.5", "--header 1", {"header": 1}, [[0.5, 0.5, 0.5]]),
        ("0,1,2\n.5,.5,.5", "--header 0", {"header": 0}, [[0, 1, 2], [0.5, 0.5, 0.5]]),
        ("0\n1.5\n2.5", "--header 1", {"header": 1}, [[1.5, 2.5]]),
        ("town,2019,2020\na,1,2\nb,3,4", "--header 1", {"header": 1}, [[1, 2], [3, 4]]),
        ("a,b\n1,5,2,5\n3,5,4,5", "--header 1", {"header": 1}, [[1, 5, 2, 5], [3, 5, 4, 5]]),
        ("x\n1 1.5\n2 2.5", "--labels 1", {"labels": (1,)}, [[1.5, 2.5]]),
        ("id,y\n17,1.5\n4,2.5", "--labels 1", {"labels": (1,)}, [[1.5, 2.5]]),
        ("1 .5\n2 .5\n3 .5", "--labels none", {"labels": ()}, [[1, 0.5], [2, 0.5], [3, 0.5]]),
        ("the 3 4\n2010 6 8", "--labels 1", {"labels": (1,)}, [[3, 4], [6, 8]]),
        ("20200131,3.5\n20200229,4", "--labels 1", {"labels": (1,)}, [[3.5, 4]]),
        ("date,w\n43861,3\n43890,4", "--labels 1", {"labels": (1,)}, [[3, 4]]),
        ("2021;3\n2020;4\n2019;5", "--labels 1", {"labels": (1,)}, [[3, 4, 5]]),
        (",w\nA,1\nB,2\nTotal,9", "row 3 .*--totals", {"totals": "skip"}, [[1, 2]]),
        (",w\nA,1\nB,2\nTotal,9", "--totals keep", {"totals": "keep"}, [[1, 2, 9]]),
        (",w\nA,1\nB,2\nMean,1.5", "'Mean'", {"totals": "skip"}, [[1, 2]]),
        (",w\nA,1\nB,2\n,3", "--totals", {"totals": "skip"}, [[1, 2]]),
        (",w\nA,1\nB,2\nC,4\nYhteensä,7", "--totals", {"totals": "skip"}, [[1, 2, 4]]),
        ("A,1\nB,2\nSubtotal,3\nC,4\nTotal,7", "--totals", {"totals": "skip"}, [[1, 2, 4]]),
        ("5;1\n2;2\n4;4\n11;7", "row 4", {"totals": "skip"}, [[5, 1], [2, 2], [4, 4]]),
        ("5;2;4;11\n1;2;4;7", "column 4", {"totals": "skip"}, [[5, 2, 4], [1, 2, 4]]),
        (
            save_to_bytes(np.savez, a=[1], b=[2, 3]),
            "a, b; .*--variable",
            {"variable": "b"},
            [[2, 3]],
        ),
        (
            save_to_bytes(savemat, {"a": "text", "b": [2, 3]}),
            "--variable",
            {"variable": "b"},
            [[2, 3]],
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_ambiguous_file_error_names_option_that_resolves_it(
    reader, content, option, options, expected
):
    with pytest.raises(InputError, match=option):
        reader.read_rows(content)
    assert reader.read_rows(content, **options) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("3,4", [[3, 4]]),
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("3 4\n6 8", [[3, 4], [6, 8]]),
        ("3, 4\n6, 8", [[3, 4], [6, 8]]),
        ("a,b\n3,4\n6,8", [[3, 4], [6, 8]]),
        ("the 3 4\n- 6 8", [[3, 4], [6, 8]]),
        ("the 3 4\n% 6 8\n# a remark\nof 1 2\n# 5 5", [[3, 4], [6, 8], [1, 2], [5, 5]]),
        ("[1. 2. 3.]", [[1, 2, 3]]),
        (str(np.arange(90) / 8), [list(np.arange(90) / 8)]),
        ("1\u00a0234,5;2\n3;4", [[1234.5, 2], [3, 4]]),
        ("1.5 " * 99_999, [[1.5] * 99_999]),
        ("1.5," * 99_999 + "2", [[1.5] * 99_999 + [2]]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_unambiguous_file_needs_no_option(reader, content, expected):
    assert reader.read_rows(content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no row of numbers"),
        ("1,2,3\n4,5", "line 2 .* has 2 value"),
        ("1,,3", "line 1, column 2: a value is missing"),
        ("1.5\n" * 2000 + "nan", "line 2001, column 1"),
        ("1.5,2\n" * 2000 + "1,2,3", "line 2001 .* has 3 value"),
        ("EUR 3.50,1\nEUR 4.25,2", "'EUR 3.50' is not"),
        (b"\x964.25\n1.5", "line 1"),
        (str(np.arange(2000.0)), "printed with '...'"),
        ("[1 2\n3 4]", "may end a row"),
        ("[1,5 2,5]", "not valid JSON"),
        ("# name: y\n# type: sparse matrix\n# nnz: 1\n1 1 2.5", "Octave"),
        (save_to_bytes(np.savez, a=[1], b=[2]), "holds a, b"),
        (save_to_bytes(savemat, {"y": "text"}), "real numbers"),
        ("%%MatrixMarket matrix coordinate real general\n999999 999999 1\n1 1 2.5\n", "limit"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2.5\n", "cannot be read"),
        ("a,b,c\n1,2,\n3,4,", "column 3: a value is missing"),
        *(
            (f"name,w\nA,{cell}\nB,0.25\nC,0.5", "line 2, column 2")
            for cell in ("", "NaN", "n/a", "#DIV/0!", "3 kg", "０．５")
        ),
        ("A,\nB,\nC,0.25\nD,0.5", "line 1, column 2: a value is missing"),
        ("name,a,b\nA,,1\nB,2,3\nC,4,5", "line 2, column 2: a value is missing"),
        ("\n%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 2.5", "must start with"),
        ("NA\n1.5", "'NA' is not a finite number"),
        ("#N/A\n1.5", "'#N/A' is not"),
        ("about 3.5\n1.5", "line 2"),
        ("oops,1,2\n3,4,5", "'oops' is not"),
        ("1_000,2", "'1_000' is not"),
        ("1,2\nTotal,2", "line 2, column 1"),
        ("1.5;2,5", "another decimal mark"),
        ('"title\n1,2\n3,4"\n5,6', "quote is not closed"),
        ("1,1e999", "entry 2 of vector 1"),
        ("1,2".encode("utf-16"), "not UTF-8"),
        ("[1, NaN]", "entry 2"),
        ("[1, true]", "entry 2"),
        ("[[1, 2], [3]]", "row 2 has 1"),
        ("[[1], 2]", "item 2"),
        ("[[[1]]]", "nesting"),
        pytest.param("[" * 200_000, "nesting", id="deep"),
        ('{"y": [1]}', "expected a JSON array"),
        ("[1, 2", "not valid JSON"),
        (save_npy_to_bytes(np.ones((2, 2, 2))), "shape"),
        (save_npy_to_bytes(np.array([1j])), "complex128"),
        (save_npy_to_bytes(np.array([None])), "cannot be read"),
        (save_npy_to_bytes(np.ones(9))[:-8], "cannot be read"),
        (save_npy_to_bytes([1, np.nan]), "entry 2 of vector 1"),
    ],
)
def test_invalid_file_error_names_cause(reader, content, message):
    with pytest.raises(InputError, match=message):
        reader.read_rows(content)


@pytest.mark.parametrize(("limit", "message"), [("MAX_BYTES", "size"), ("MAX_FIELDS", "fields")])
def test_size_limits_are_enforced(reader, monkeypatch, limit, message):
    monkeypatch.setattr(f"certify.tables.reader.{limit}", 10)
    assert reader.read_rows("1,2,3") == [[1, 2, 3]]
    with pytest.raises(InputError, match=message):
        reader.read_rows("1," * 20)


def test_standard_input_keeps_float32(monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(save_npy_to_bytes(np.float32([1, 2]))))
    )
    vectors = read_table("-").to_floats()
    assert (vectors.dtype, vectors.tolist()) == (np.float32, [[1, 2]])


def test_single_row_allows_trailing_but_not_leading_delimiter(reader):
    assert reader.read_rows("3.5,-4.25,0.05,") == COLUMN
    with pytest.raises(InputError, match="starts with an empty cell"):
        reader.read_rows(",3.5,-4.25,0.05")


def test_word_vector_count_line_error_suggests_header_option(reader):
    content = "2 3\nthe 3.5 -4.25 1200.5\nof 0.125 2 -0.75\n"
    with pytest.raises(InputError, match="--header 1 skips it"):
        reader.read_rows(content)
    assert reader.read_rows(content, header=1) == MATRIX


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (",w\nA,0.5\nB,0.25\nC,0.25\nTotal,1.0", {}),
        (",w\nA,0.5\nB,0.25\nC,0.25\nTotal,1.0", {"labels": (1,), "header": 1}),
        ("TOTAL:;1\nA;0,5\nB;0,25\nC;0,25", {}),
        ("A 0.5\nB 0.25\nC 0.25\ntotal 1", {}),
        (",w,All\nA,0.5,0.5\nB,0.25,0.25\nC,0.25,0.25\nAll,1,1", {}),
        ("a,b,c,row_sum\n0.5,0.25,0.25,1", {}),
        ("a,b,c,Total\n0.5,0.25,0.25,1", {"header": 1}),
        ('"a" "b" "c" "Sum"\n"1" 0.5 0.25 0.25 1', {}),
        ("date,w\n2024-01-01,0.5\n2024-01-02,0.25\n2024-01-03,0.25\nGrand Total,1", {}),
    ],
)
def test_labelled_total_is_skipped(reader, content, options):
    assert reader.read_rows(content, **options) == [[0.5, 0.25, 0.25]]
    assert "skipped as a total" in reader.notes


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("total\n1\n2\n3", [[1, 2, 3]]),
        ("1,2,3,6", [[1, 2, 3, 6]]),
        ("A,1\nB,2\nC,3", [[1, 2, 3]]),
        ("the 3 4\ntotal 6 8\nof 1 2", [[3, 4], [6, 8], [1, 2]]),
    ],
)
def test_data_is_not_mistaken_for_a_total(reader, content, expected):
    assert reader.read_rows(content) == expected


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("header", ["", "date,a,b,c\n"])
@pytest.mark.parametrize(
    "date",
    [
        *("2024-01-31", "2024/1/31", "31.01.2024", "1/31/24", "31-Jan-24", "31 January 2024"),
        *("2024-01", "01/2024", "2024Q1", "2024-01-31 09:30:00", "2024-01-31T09:30:00.5+01:00"),
        *("1/31/2024 9:30 AM", "09:30"),
    ],
)
def test_first_column_of_dates_is_skipped(reader, date, header, delimiter):
    content = f"{header}{date},3.5,-4.25,1200.5\n{date},0.125,2,-0.75"
    assert reader.read_rows(content.replace(",", delimiter)) == MATRIX
    assert "column 1 was skipped as dates" in reader.notes


@pytest.mark.parametrize("content", ["3.5;01.05.2024\n2;02.05.2024", "1/2;3\n1/4;5"])
def test_converted_numbers_and_fractions_are_not_skipped_as_dates(reader, content):
    with pytest.raises(InputError, match="is not a finite number"):
        reader.read_rows(content)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("array real general\n3 1\n1.5D+03\n+2d-1\n0.15-100", [[1500, 0.2, 0.15e-100]]),
        ("coordinate real general\r\n% note\r\n1 2 1\r\n1 2 1.5D+03\r\n\r\n", [[0, 1500]]),
        ("coordinate real skew-symmetric\n2 2 1\n2 1 -.1", [[0, 0.1], [-0.1, 0]]),
        ("array real symmetric\n2 2\n1\n2\n3", [[1, 2], [2, 3]]),
        ("coordinate pattern general\n1 2 1\n1 2", [[0, 1]]),
        ("array integer general\n2 1\n3\n-4", [[3, -4]]),
    ],
)
def test_matrix_market_values_are_parsed(reader, content, expected):
    assert reader.read_rows(f"%%MatrixMarket matrix {content}") == expected


def test_matrix_market_keeps_exact_decimals(tmp_path):
    path = tmp_path / "y.mtx"
    path.write_text("%%MatrixMarket matrix array real general\n2 1\n0.1\n1.5D+03\n")
    assert read_table(path, exact=True).entries.tolist() == [["0.1", "1.5e+03"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *(
            (f"array real general\n2 1\n2\n{cell}", "line 4: .* is not a finite number")
            for cell in ("1.5kg", "1,5", "1,500", "1.5e", "1.5.2", "1/2", "0x1p3", "5%", "1_000")
        ),
        ("array real general\n2 1\n1.5 kg\n2", "line 3 .* has 2 value"),
        ("array integer general\n2 1\n1.5\n2", "'1.5' is not an integer"),
        ("coordinate real general\n2 2 1\n1 1.5 2", "'1.5' is not an integer"),
        ("coordinate real general\n2 2 1\n1 1 2 3", "has 4 value"),
        ("coordinate pattern general\n2 2 1\n1 1 2.5", "has 3 value"),
        ("coordinate real symmetric\n2 2 2\n1 2 3\n2 1 3", "listed twice"),
        ("array real symmetric\n2 1\n1\n2", "must be square"),
    ],
)
def test_invalid_matrix_market_entry_is_rejected(reader, content, message):
    with pytest.raises(InputError, match=message):
        reader.read_rows(f"%%MatrixMarket matrix {content}\n")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (save_to_bytes(np.savez, a=[1], b=[2]), {"variable": "c"}, "'c' is not in the file.* a, b"),
        (save_npy_to_bytes([1, 2]), {"variable": "a"}, "only to .npz and .mat"),
        ("a,b\n1,2", {"variable": "a"}, "only to .npz and .mat"),
        (save_npy_to_bytes([1, 2]), {"labels": (1,)}, "only to delimited text"),
        ("[[1, 2], [3, 4]]", {"header": 1}, "only to delimited text"),
    ],
)
def test_inapplicable_option_is_rejected(reader, content, options, message):
    with pytest.raises(InputError, match=message):
        reader.read_rows(content, **options)
