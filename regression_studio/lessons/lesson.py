"""What a lesson file holds. docs/file-formats.md describes each field for teachers."""

from typing import Annotated, Literal

import msgspec

from regression_studio.data.truth import Recipe
from regression_studio.limits import MAX_PINS
from regression_studio.study.settings import Settings
from regression_studio.study.view_states import ViewStates

VERSION = 2
MAX_STEPS = 200
MAX_CHOICES = 4
MAX_TEXT = 2_000
MAX_CONTROLS = 50
MAX_RECAP = 12

Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]
Count = Annotated[int, msgspec.Meta(ge=0)]
CONTROL_PATTERN = r"^[a-z][a-z0-9_]*$"
Control = Annotated[str, msgspec.Meta(pattern=CONTROL_PATTERN, max_length=60)]
Controls = Annotated[tuple[Control, ...], msgspec.Meta(max_length=MAX_CONTROLS)]


class Part(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    pass


class StoredColumn(Part, frozen=True, kw_only=True):
    name: str
    values: tuple[float, ...] = ()
    """nan is an empty cell."""
    labels: tuple[str, ...] = ()
    """For a text column, in place of `values`."""
    levels: tuple[str, ...] = ()
    """The different labels in their order, which is otherwise alphabetical."""
    date: bool = False
    faults: dict[str, str] = {}
    """The text of unreadable cells, by row counted from 0."""
    ambiguity: str | None = None
    unnamed: bool = False
    exact_labels: bool = False
    spellings: dict[str, float] = {}
    """Numbers that are written another way, such as 02134."""
    suspects: tuple[str, ...] = ()


class StoredTable(Part, frozen=True, kw_only=True):
    notes: tuple[str, ...] = ()
    recipe: Recipe | None = None
    """What generated data were drawn by, which gives their true curve."""
    columns: Annotated[tuple[StoredColumn, ...], msgspec.Meta(min_length=1)]


class StoredPin(Part, frozen=True, kw_only=True):
    name: Text
    data: str | None = None
    """None is the step's own."""
    settings: Settings = Settings()
    colour: Count | None = None
    """A position in the series of colours. None is the pin's own position."""


class AxisZoom(Part, frozen=True, kw_only=True):
    plot: str
    axis: Literal["x", "y"]
    title: str
    """The zoom holds only while the axis stands for this."""
    log: bool = False
    span: tuple[float, float]
    """As drawn, so on a log axis they are logarithms."""


class Guess(Part, frozen=True, kw_only=True):
    """Asked before the step's text and its run are shown."""

    question: Text
    choices: Annotated[tuple[Text, ...], msgspec.Meta(min_length=2, max_length=MAX_CHOICES)]
    answer: int
    """Counted from 1."""
    before: Settings
    """What is fitted while the class thinks."""
    frame: Count | None = None
    views: tuple[str, ...] = ()
    """Shown meanwhile, if the step's own would give the answer away."""
    options: ViewStates | None = None
    controls: Controls = ()
    """Shown meanwhile, if the step lists its own."""

    def __post_init__(self) -> None:
        if not 1 <= self.answer <= len(self.choices):
            raise ValueError(f"The answer must be from 1 to {len(self.choices)}")


class Solution(Part, frozen=True, kw_only=True):
    """One way to reach a goal. What it leaves out stays as the step has it."""

    settings: Settings | None = None
    frame: Count | None = None
    options: ViewStates | None = None


class Step(Part, frozen=True, kw_only=True):
    title: Text = ""
    text: Text = ""
    task: Text = msgspec.field(default="", name="try")
    data: str
    """The name of one of the lesson's tables, or else of a sample."""
    views: tuple[str, ...] = ()
    enlarge: bool = True
    """Show only `views`; else they are brought forward among the rest."""
    controls: Controls | None = None
    """The only ones shown. None leaves the whole window."""
    highlight: Controls = ()
    hide: Controls = ()
    """Parts of the views themselves, which `controls` leaves alone."""
    carry_on: bool = False
    """A learner who comes from the step before keeps their own data and settings."""
    frame: Count | None = None
    """None shows the last step, or plays from the first."""
    play: bool = False
    goal: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    settings: Settings = Settings()
    options: ViewStates = ViewStates()
    zoom: Annotated[tuple[AxisZoom, ...], msgspec.Meta(max_length=MAX_CONTROLS)] = ()
    pins: Annotated[tuple[StoredPin, ...], msgspec.Meta(max_length=MAX_PINS)] = ()
    guess: Guess | None = None
    solution: Solution | None = None


class Lesson(Part, frozen=True, kw_only=True):
    version: Annotated[int, msgspec.Meta(ge=1)]
    title: Text
    summary: Text = ""
    course: Text = ""
    recap: Annotated[tuple[Text, ...], msgspec.Meta(max_length=MAX_RECAP)] = ()
    plain: bool = False
    """Its words are read as version 1 read them: no markup, and only that version's figures."""
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=MAX_STEPS)]
    tables: dict[str, StoredTable] = {}
