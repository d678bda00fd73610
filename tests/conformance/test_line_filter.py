from certify.conformance.subjects.observations import Observations

SOURCE = """\
def project(y, radius):
    if radius < 0:
        message = "negative radius"
        raise ValueError(
            message
        )
    if len(y) > 32:
        logging.getLogger("solver").debug("long input")
        warnings.warn("slow")
        y.sort()
    if y.ndim > 1:
        if y.ndim == 2:
            return project_rows(y, radius)
        raise ValueError("too many axes")
    try:
        return solve(y, radius)
    except KeyError as error:
        raise ValueError("unknown solver") from error
    except OverflowError:
        return solve_scaled(y, radius)
"""


def list_reported_lines(path, unexecuted_lines):
    observations = Observations()
    observations.record_reply(
        {"lines": [[str(path), "project", 1, unexecuted_lines]], "unwatched": False}, 0
    )
    return list(observations.lines_not_run.values())


def test_lines_that_only_raise_or_log_are_not_reported(tmp_path):
    path = tmp_path / "subject.py"
    path.write_text(SOURCE)
    unexecuted_lines = [3, 4, 5, 8, 9, 10, 12, 13, 14, 17, 18, 19, 20]
    assert list_reported_lines(path, unexecuted_lines) == [[10, 12, 13, 19, 20]]
    assert list_reported_lines(path, [3, 4, 5]) == []


def test_all_lines_of_unreadable_file_are_reported(tmp_path):
    assert list_reported_lines(tmp_path / "missing.py", [3, 4]) == [[3, 4]]
