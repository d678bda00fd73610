import csv
import json
import math
import shlex
from dataclasses import replace

import pytest
from matplotlib.figure import Figure

from certify.cli import main
from certify.risk.lab import heat_map, plot
from certify.risk.lab.assess import assess_grid
from certify.risk.lab.views import format_csv

SMALL = "--p 1.5 --d 20 --sigma 0.2"


@pytest.fixture
def run_risk(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run_command(arguments, code=0):
        assert main(["risk", "--workers", "1", *shlex.split(arguments)]) == code
        captured = capsys.readouterr()
        assert not (code and captured.out)
        return captured.err if code else captured.out

    return run_command


def test_json_has_both_intervals_and_their_evidence(run_risk):
    row = json.loads(run_risk("--p 1.5 --d 1e9 --sigma 1e-3 --json"))
    assert 8 <= row["ratio_at_least"] <= row["risk"][0] / row["minimax"][1]
    for quantity in ("risk", "minimax", "ratio"):
        assert row[f"{quantity}_evidence"] == "proof"
        assert row[f"{quantity}_method"]


def test_summary_rounds_outwards(run_risk):
    text = run_risk("--p inf --d 1 --sigma 1 --estimator linear")
    assert "[0.44959, 0.4496]  proof" in text
    assert "≥ 1.112  proof" in text
    assert "order-optimal (Aolaritei et al., Theorem 1(i))" in text


def test_lists_ranges_and_powers_make_a_grid(run_risk, tmp_path):
    grid = "--p 2 --p 4,inf --d 1e2:1e18:3 --sigma d^-1/2 --estimator linear"
    rows = json.loads(run_risk(f"{grid} --json"))
    settings = [(p, 10**j, 10 ** (-j / 2)) for p in (2, 4, "inf") for j in (2, 10, 18)]
    assert [(row["p"], row["d"], row["sigma"]) for row in rows] == settings
    lines = list(csv.DictReader(run_risk(f"{grid} --csv").splitlines()))
    assert [float(line["minimax_high"]) for line in lines] == [row["minimax"][1] for row in rows]
    assert run_risk(grid).count("closed form") == 9
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["0.5,-0.25,0\n", "0.5\n-0.25\n0\n"])
def test_signal_option_reads_row_or_column(run_risk, tmp_path, text):
    (tmp_path / "mean.csv").write_text(text)
    row = json.loads(run_risk("--p 1 --sigma 1 --signal mean.csv --estimator linear --json"))
    assert row["risk"] == pytest.approx([3 / 16 + 9 / 16 * 0.3125] * 2)
    (tmp_path / "mean.csv").write_text("0 0\n0 0\n")
    assert "one vector" in run_risk("--p 1 --sigma 1 --signal mean.csv", 2)


def test_user_estimator_prints_do_not_reach_stdout(run_risk, tmp_path):
    (tmp_path / "=a,b.py").write_text("def f(y, sigma):\n    print('busy')\n    return y * sigma")
    command = f"{SMALL} --estimator '=a,b.py:f' --draws 20"
    assert json.loads(run_risk(f"{command} --json"))["risk"][1] == "inf"
    [line] = csv.DictReader(run_risk(f"{command} --csv").splitlines())
    assert line["estimator"] == "'=a,b.py:f"


@pytest.mark.parametrize(
    ("name", "cell"),
    [(" +1", "' +1"), ("a;=1", "a;'=1"), ("a\r=1", r"a\r=1"), ("a-b=c", "a-b=c")],
)
def test_csv_escapes_spreadsheet_formulas(name, cell):
    [row] = assess_grid(p=2, d=2, sigma=1, estimator="linear")
    [line] = csv.DictReader(format_csv([replace(row, estimator=name)]).splitlines())
    assert line["estimator"] == cell


def test_worker_process_prints_do_not_reach_stdout(tmp_path, capfd):
    (tmp_path / "loud.py").write_text("print('hello')\ndef f(y):\n    print('busy')\n    return y")
    estimator_options = [
        "--estimator",
        f"{tmp_path / 'loud.py'}:f",
        "--resume",
        str(tmp_path / "kept"),
    ]
    assert (
        main(["risk", *f"{SMALL} --n 1,2 --draws 9 --json --workers 2".split(), *estimator_options])
        == 0
    )
    assert len(json.loads(capfd.readouterr().out)) == 2


def test_set_option_accepts_set_name(run_risk):
    row = json.loads(run_risk("--set orthant:d=3 --sigma 2 --draws 2000 --json"))
    assert row["minimax"] == [12, 12]
    assert row["risk"][0] < 12 < row["risk"][1]


def test_plot_option_writes_file(run_risk, tmp_path):
    run_risk("--p 2,4,inf --d 20 --sigma 0.2 --estimator linear --plot risk.svg")
    assert "minimax risk" in (tmp_path / "risk.svg").read_text(encoding="utf-8")


def test_plot_draws_one_line_per_setting():
    rows = assess_grid(p=[2, 4], d=[1000, 10], sigma=lambda d: 1 / d, estimator="linear")
    plot.draw_line_plot(figure := Figure(), rows, "d")
    actual = {line.get_label().strip(): line.get_xydata().tolist() for line in figure.axes[0].lines}
    points = [[row.d, row.risk.low] for row in rows]
    assert actual == {"linear, p = 2": points[1::-1], "linear, p = 4": points[:1:-1]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "p is required"),
        ("--p x --d 2 --sigma 1", "--p"),
        ("--p nan --d 2 --sigma 1", "p must be"),
        ("--p 1 --d 2.5 --sigma 1", "d must be"),
        ("--p 1 --d 1:inf:3 --sigma 1", "--d"),
        ("--p 1 --d 1:10:99999999 --sigma 1", "--d"),
        ("--p 1 --d 2 --sigma d^1/0", "sigma must be"),
        ("--p 1 --d 2 --sigma 0:1:3", "--sigma"),
        ("--set box:1 --sigma d^-1", "sigma must be"),
        (f"{SMALL} --json --csv", "not both"),
        (f"{SMALL} --plot risk.txt", "--plot"),
        (f"{SMALL} --plot missing/risk.png", "--plot"),
        (f"{SMALL} --signal missing.csv", "--signal"),
        (f"{SMALL} --estimator missing.py:f", "no file"),
    ],
)
def test_invalid_input_prints_one_line_and_exits_2(run_risk, arguments, message):
    error = run_risk(arguments, 2)
    assert message in error
    assert error.count("\n") == 1


def test_worst_case_appears_in_every_format(run_risk):
    command = "--p 1 --d 100 --sigma 0.2 --estimator soft --worst"
    row = json.loads(run_risk(f"{command} --json"))
    [line] = csv.DictReader(run_risk(f"{command} --csv").splitlines())
    assert [float(line["worst_risk_low"]), float(line["worst_risk_high"])] == row["worst_risk"]
    assert json.loads(line["worst_mean"]) == row["worst_mean"]
    assert "worst mean" in run_risk(command)
    assert "ratio ≤" in run_risk(f"{command} --n 1,2")


def test_sigma_and_sparsity_accept_expressions(run_risk):
    expressions = "--sigma 10*d^-1/3,d^-1/q --sparsity 1/sigma,sqrt(d)/3"
    rows = json.loads(run_risk(f"--p 2 --d 1e6 {expressions} --estimator linear --json"))
    assert [row["sigma"] for row in rows] == pytest.approx([0.1, 0.1, 1e-3, 1e-3])
    assert [row["sparsity"] for row in rows] == [10, 333, 1000, 333]
    assert "sigma must be" in run_risk("""--p 2 --d 2 --sigma 'open("made")'""", 2)


def test_grid_of_p_and_sigma_plots_heat_map(run_risk, tmp_path):
    grid = {
        "p": [math.inf, 1.5, 3],
        "d": 1e9,
        "sigma": [1e-3, 1e-7],
        "estimator": ["linear", "soft"],
    }
    rows = assess_grid(**grid)
    heat_map.draw_heat_map(figure := Figure(), heat_map.group_into_panels(rows))
    ratios = {(row.estimator, row.p, row.sigma): row.ratio_at_least for row in rows}
    for axes, name in zip(figure.axes, grid["estimator"], strict=False):
        assert axes.get_title() == f"estimator = {name}, d = 1e9"
        assert [label.get_text() for label in axes.get_xticklabels()] == ["1.5", "3", "inf"]
        assert axes.collections[0].get_array().tolist() == [
            [ratios[name, p, sigma] for p in (1.5, 3, math.inf)] for sigma in (1e-7, 1e-3)
        ]
    run_risk("--p 1.5,3 --d 1e9 --sigma 1e-3,1e-7 --estimator linear --plot map.svg")
    assert "Outlined" in (tmp_path / "map.svg").read_text(encoding="utf-8")
