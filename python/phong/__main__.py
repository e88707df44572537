"""`python -m phong` is the `phong` command."""

import os
import sys

from ._command import COMMAND

os.execv(COMMAND, ["phong", *sys.argv[1:]])
