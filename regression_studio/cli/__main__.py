import sys

from regression_studio.cli.main import main

sys.exit(main())
