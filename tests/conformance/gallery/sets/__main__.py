"""Run the whole gallery of sets: `python -m tests.conformance.gallery.sets [--command] [WORD...]`.

With --command each subject is a program. Words choose subjects by their name or their set.
"""

import sys

from tests.conformance.gallery.sets.verdicts import SUBJECTS, format_label, list_problems

filters = [text for text in sys.argv[1:] if text != "--command"]
failure_count = 0
for subject in SUBJECTS:
    if not filters or any(text in format_label(subject) for text in filters):
        problems = list_problems(subject, program="--command" in sys.argv)
        print(
            f"{format_label(subject)}:",
            "not a program" if problems is None else problems or "ok",
            flush=True,
        )
        failure_count += bool(problems)
sys.exit(int(failure_count > 0))
