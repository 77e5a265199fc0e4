import sys

from clusterguard.cli import main

sys.exit(main())
