"""Where the bundled program starts."""

import os
import sys

from boxtrail.cli import main

# The loader has read this by now. Left set, it would force our libraries on the file manager.
os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")

sys.exit(main())
