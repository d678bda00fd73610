"""Set up .venv on a machine that has only Python, then run the main job or the tests.

python make.py report [options of `certify run`]
python make.py test [options of `tox`]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

REQUIRED_VERSION = (3, 15)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What each job installs, and the module that it then runs.
JOBS = {
    "report": (["--editable", str(ROOT)], ["certify", "run"]),
    "test": (["tox>=4.71"], ["tox", "run", "--conf", str(ROOT / "tox.ini")]),
}


def main() -> int:
    """Install what the job in `sys.argv` needs, run the job, and return its exit code."""
    if sys.version_info[:2] < REQUIRED_VERSION:
        message = "lp-certify requires Python {}.{} or later, but this is Python {}.{}"
        print(message.format(*REQUIRED_VERSION, *sys.version_info[:2]), file=sys.stderr)
        return 2
    arguments = sys.argv[1:]
    if not arguments or arguments[0] not in JOBS:
        print(__doc__, file=sys.stderr)
        return 2
    job, *options = arguments
    requirements, module = JOBS[job]
    # The stamp file is written last, so an interrupted installation is repeated.
    stamp_path = VENV / f"{job}.stamp"
    expected_stamp = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if not (PYTHON.exists() and stamp_path.exists() and stamp_path.read_bytes() == expected_stamp):
        version_check = f"import sys; sys.exit(sys.version_info < {REQUIRED_VERSION})"
        if PYTHON.exists() and subprocess.call([PYTHON, "-c", version_check]):
            print(f"{VENV} was created by an older Python; delete it and retry", file=sys.stderr)
            return 2
        print(f"Installing into {VENV}", file=sys.stderr)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *requirements]):
            return 2
        stamp_path.write_bytes(expected_stamp)
    return subprocess.call([PYTHON, "-m", *module, *options])


if __name__ == "__main__":
    sys.exit(main())
