"""Export the golden vectors to DIRECTORY or, without one, regenerate them in place."""

import argparse
import errno

from lpref.vectors import sets, store
from lpref.vectors.files import DATA_DIRECTORY

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m lpref.vectors", description=__doc__)
    parser.add_argument("directory", nargs="?", metavar="DIRECTORY")
    try:
        if directory := parser.parse_args().directory:
            print(f"Wrote {len(store.export(directory))} files to {directory}")
        else:
            groups = [(p, dtype) for dtype, p_values in store.GOLDEN_P.items() for p in p_values]
            case_count = store.write_groups(DATA_DIRECTORY, groups) + sets.write_groups(
                sets.DATA_DIRECTORY, sets.GROUPS
            )
            print(f"Wrote {case_count} cases to {DATA_DIRECTORY}")
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            parser.exit(3, f"{parser.prog}: cannot write {error.filename}: {error.strerror}\n")
        parser.error(str(error))
