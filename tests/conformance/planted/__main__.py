"""How many planted faults are detected: `python -m tests.conformance.planted [SEED [COUNT]]`.

The first few also go through `certify.check` itself, which must agree.
"""

import sys

import numpy as np

import certify
from tests.conformance.planted.detection import find_undetected
from tests.conformance.planted.faults import SETUPS, draw_planted_subjects

_MIN_DETECTION_RATE = 0.98


def main(seed=0, count=300, full_check_count=2):
    subjects = draw_planted_subjects(seed, count)
    missed = []
    for setup in SETUPS[:count]:
        group = [subject for subject in subjects if subject.setup == setup]
        undetected = find_undetected(group, seed)
        print(f"{setup._asdict()}: {len(group) - len(undetected)} of {len(group)}", flush=True)
        for subject in undetected:
            conditions = [condition.text for condition in subject.conditions]
            print("  missed:", subject.error_kind, subject.error_size, conditions)
        missed += undetected
    print(f"caught {count - len(missed)} of {count}")
    detected = [subject for subject in subjects if subject not in missed][:full_check_count]
    statuses = {
        certify.check(subject, seed=seed, **subject.setup._asdict()).status for subject in detected
    }
    return int(len(missed) > (1 - _MIN_DETECTION_RATE) * count or bool(statuses - {"refuted"}))


with np.errstate(all="ignore"):
    sys.exit(main(*map(int, sys.argv[1:])))
