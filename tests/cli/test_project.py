import re

import numpy as np
import pytest

from certify.cli import main


@pytest.fixture
def run_project(tmp_path, capsys):
    def run_command(content, options):
        path = tmp_path / "y.csv"
        path.write_text(content)
        return main(["project", str(path), *options.split()]), *capsys.readouterr()

    return run_command


@pytest.mark.parametrize(
    ("content", "options", "expected_output"),
    [
        ("2,-1\n0.25,0.5", "--p 1", "1.0,0.0\n0.25,0.5\n"),
        ("3\n-4", "--p inf --radius 3.5", "3.0\n-3.5\n"),
        ("3,5\n-4,25", "--p 0 --decimal comma", "0.0\n-4.25\n"),
        ("1,1", "--p 2 --digits 30", ",".join(["0.707106781186547524400844362105"] * 2) + "\n"),
        # In binary, 0.8 would show from the 17th digit on.
        ("1,0.8", "--p 1 --digits 40", "0.6,0.4\n"),
        # The second entry is about 1e-301030: far below the error bound, so no digit is known.
        ("3,1", "--p 1.000001 --digits 20", "1.0,0.0\n"),
    ],
)
def test_output_has_shape_of_input(run_project, content, options, expected_output):
    exit_code, stdout, stderr = run_project(content, options)
    assert (exit_code, stdout) == (0, expected_output)
    assert re.fullmatch(r"read \d vectors? of length 2\n", stderr)


@pytest.mark.parametrize("digits", ["", "--digits 20"])
@pytest.mark.parametrize(
    ("content", "name", "x", "shape"),
    [
        ("2,1", "simplex:cap=0.6", [[0.6, 0.4]], "1 vector"),
        ("2\n2", "ball:p=1,weights=[1,2]", [[1], [0]], "1 vector"),
        ("3 4\n0 1", "group:p=1", [[0.6, 0.8], [0, 0]], "a 2 × 2 matrix"),
        ("3\n-2.5", "group:p=1", [[0.75], [-0.25]], "a 2 × 1 matrix"),
        ("2;1\n1;2", "schatten:p=1", [[0.5, 0.5], [0.5, 0.5]], "a 2 × 2 matrix"),
    ],
)
def test_projects_onto_any_set(run_project, digits, content, name, x, shape):
    exit_code, stdout, stderr = run_project(content, f"--set {name} {digits}")
    assert (exit_code, stderr.startswith(f"read {shape}")) == (0, True)
    assert np.loadtxt(stdout.splitlines(), delimiter=",", ndmin=2) == pytest.approx(np.array(x))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--p for an l_p ball, or --set"),
        ("--set simplex --radius 2", "in its name"),
        ("--set psd", "square"),
        ("--set ellipsoid:3,1,2", "3"),
        ("--set ellipsoid:3,1 --digits 30", "at most 15 digits"),
    ],
)
def test_invalid_set_option_exits_2(run_project, options, cause):
    exit_code, stdout, stderr = run_project("3,-4", options)
    assert (exit_code, stdout) == (2, "")
    assert cause in stderr


def test_layout_options_resolve_ambiguous_file(run_project):
    options = "--p inf --radius 9 --delimiter space --header 1 --labels 1,4 --skip-blank"
    assert run_project("0 1 2 3\n7 3 400 8\n9 6 800 9", options) == (
        0,
        "3.0,9.0\n6.0,9.0\n",
        "read 2 vectors of length 2\n",
    )


def test_ties_are_reported(run_project):
    exit_code, stdout, stderr = run_project("19,19,19", "--p 0.5 --radius 72 --digits 20")
    assert (exit_code, stdout) == (0, "18.0,18.0,0.0\n")
    assert "several nearest points" in stderr


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("1,2", "--p -1", "--p"),
        ("1,2", "--p nan", "--p"),
        ("1,2", "--p two", "--p"),
        ("1,2", "--p 2 --radius 1,5", "--radius"),
        ("1,2", "--p 0 --radius 1.5", "radius"),
        ("1,2", "--p 0 --radius 1.5 --digits 9", "radius"),
        ("1,2", "--p 2 --digits 1001", "--digits"),
        ("1,1e999999999", "--p 2 --digits 9", "y[1]"),
        pytest.param("1 " * 5001, "--p 2 --digits 1000", "at most 5,000 numbers", id="long"),
        ("1,2\n3,x", "--p 2", "line 2, column 2"),
    ],
)
def test_invalid_input_prints_one_line(run_project, content, options, cause):
    exit_code, stdout, stderr = run_project(content, options)
    assert (exit_code, stdout, stderr.count("\n")) == (2, "", 1)
    assert cause in stderr
