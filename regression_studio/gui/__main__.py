"""`python -m regression_studio.gui` opens the app."""

import sys

from regression_studio.gui.app import main

sys.exit(main())
