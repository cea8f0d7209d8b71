"""The edits of the document's pins, for the menu and the Compare view."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from regression_studio.errors import InputError
from regression_studio.gui.session.session import Session
from regression_studio.study import pinning
from regression_studio.study.run import Run


def pin_run(session: Session) -> None:
    _edit(session, "Pin the run", lambda run: pinning.with_pin(session.document.pins, run))


def race_methods(session: Session, methods: Sequence[str] = pinning.RACERS) -> None:
    pins = session.document.pins
    _edit(session, "Race the methods", lambda run: pinning.race(run.study, pins, methods))


def try_rates(session: Session) -> None:
    _edit(session, "Try learning rates", lambda run: pinning.ladder(run, session.document.pins))


def rename_pin(session: Session, position: int, name: str) -> None:
    pins, name = list(session.document.pins), " ".join(name.split())
    if not name or name == pins[position].name:
        return
    if any(pin.name == name for pin in pins):
        session.messages.report(InputError(f"Another pinned run is already named “{name}”."))
        return
    pins[position] = replace(pins[position], name=name)
    session.document.edit("Rename a pinned run", pins=tuple(pins))


def remove_pin(session: Session, position: int) -> None:
    pins = session.document.pins
    session.document.edit("Remove a pinned run", pins=pins[:position] + pins[position + 1 :])


def remove_all_pins(session: Session) -> None:
    if session.document.pins:
        session.document.edit("Remove all pinned runs", pins=())


def return_to_pin(session: Session, position: int) -> None:
    study = session.document.pins[position].study
    if study != session.study:
        session.document.edit("Go back to a pinned run", study)


def _edit(session: Session, label: str, make: Callable[[Run], pinning.Pinned]) -> None:
    try:
        if session.run is None:
            raise InputError("Nothing is fitted, so there is no run to compare.")
        pins = make(session.run)
    except InputError as error:
        session.messages.report(error)
        return
    if pins != session.document.pins:
        session.document.edit(label, pins=pins)
