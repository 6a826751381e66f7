"""The `superdarn` command, which is the Rust program running in this process."""

import signal
import sys
import sysconfig
from pathlib import Path

from . import _native


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's handler would wait for the program to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv, sys.argv[0])


if __name__ == "__main__":
    sys.argv[0] = str(Path(sysconfig.get_path("scripts"), "superdarn"))
    sys.exit(main())
