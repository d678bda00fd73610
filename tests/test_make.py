import runpy
import sys
from pathlib import Path

MAKE = Path(__file__).parent.parent / "make.py"


def test_make_rejects_older_python_in_one_line(monkeypatch, capsys):
    main = runpy.run_path(str(MAKE))["main"]
    monkeypatch.setattr(sys, "version_info", (3, 14, 8))
    assert main() == 2
    expected = "lp-certify requires Python 3.15 or later, but this is Python 3.14\n"
    assert capsys.readouterr().err == expected
