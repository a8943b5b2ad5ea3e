import sys

from boxtrail.cli import main

sys.exit(main())
