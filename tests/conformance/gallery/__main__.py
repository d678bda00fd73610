"""Run the whole gallery: `python -m tests.conformance.gallery [SEEDS [PART_OF_A_NAME]]`."""

import sys

from certify.conformance.check import check
from tests.conformance.gallery.conditional import CONDITIONAL
from tests.conformance.gallery.right import RIGHT
from tests.conformance.gallery.verdicts import list_detection_errors, list_false_positives
from tests.conformance.gallery.wrong import WRONG


def print_problems(label, problems):
    print(label, problems or "ok", flush=True)
    return len(problems)


def main(seeds="20", name_filter=""):
    problem_count = 0
    for function, options in RIGHT:
        if name_filter in function.__name__:
            false_positives = [
                problem
                for seed in range(int(seeds))
                for problem in list_false_positives(function, options, seed)
            ]
            problem_count += print_problems(f"{function.__name__} {options}:", false_positives)
    for defect in (*WRONG, *CONDITIONAL):
        if name_filter in defect.function.__name__:
            certificate = check(defect.function, **defect.options)
            problem_count += print_problems(
                f"{defect.function.__name__}:", list_detection_errors(defect, certificate)
            )
    return int(problem_count > 0)


sys.exit(main(*sys.argv[1:]))
