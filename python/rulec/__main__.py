"""The `rulec` command."""

import signal
import sys

from . import _rulec


def main() -> int:
    # Python's own handler would wait until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _rulec.run(["rulec", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
