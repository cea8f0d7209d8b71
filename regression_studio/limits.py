"""Sizes past which input is refused before the time or memory is spent."""

MAX_FILE_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_WORKBOOK_CELLS = 20_000_000
MAX_WORKBOOK_TEXT_BYTES = 250_000_000
MAX_COLUMNS = 10_000
MAX_LEVELS = 200
MAX_DEGREE = 20
MAX_TERMS = 5_000
MAX_PARAMETERS = 30
"""In a typed equation."""
MAX_LOCAL_TERMS = 50
MAX_LOCAL_WORK = 5_000_000_000
"""Predictions × rows × terms², since a local model is fitted afresh for each."""
MAX_ITERATIONS = 1_000_000
MIN_RESAMPLES, MAX_RESAMPLES = 20, 100_000
MAX_COMPUTED_COLUMNS = 200
MAX_CONDITIONS = 200
MAX_EXPRESSION_LENGTH = 2_000
MAX_NESTING = 50
MAX_PINS = 20
"""In a file. The window pins fewer, since each run needs a colour."""
