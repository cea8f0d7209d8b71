"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message is a plain sentence naming the cause and the place.

    `column` and `row` (counted from 0) point at the cell to blame, where there is one, and
    `setting` names a setting that no longer suits the data.
    """

    def __init__(
        self,
        message: str,
        *,
        column: str | None = None,
        row: int | None = None,
        setting: str | None = None,
    ) -> None:
        super().__init__(message)
        self.column = column
        self.row = row
        self.setting = setting
