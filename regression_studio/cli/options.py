"""The options that several commands share. Their names are the API's keywords."""

import argparse
import re
from typing import Any, NoReturn

from regression_studio.errors import InputError
from regression_studio.families.equation import EQUATION
from regression_studio.families.registry import FAMILIES
from regression_studio.solvers.registry import METHODS


class Parser(argparse.ArgumentParser):
    """Leaves out options that were not given, so that a saved study keeps its own."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(argument_default=argparse.SUPPRESS, **keywords)
        # argparse would take -1e-3 for an option.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{self.prog}: {message}. See --help.")


def add_model_options(parser: Parser) -> None:
    add = parser.add_argument_group("what to fit").add_argument
    add("--formula", help='as in R: "log(y) ~ poly(x, 2) + a * b"; says the target and the terms')
    add("--equation", help='"y = a * exp(-x / tau)": names that are not columns are parameters')
    add("--target", metavar="COL", help="a name, or else a position counted from 1")
    add("--features", nargs="+", metavar="COL", help="default: the other numeric columns")
    add("--model", type=str.lower, choices=[*FAMILIES, EQUATION.name])
    add("--degree", type=int, metavar="D", help="the highest power (default 1)")
    add("--interactions", action="store_true", help="also products of features, up to the degree")
    add("--no-intercept", action="store_true")
    add("--ridge", type=float, metavar="LAMBDA", help="the penalty on θ (default 0)")
    add(
        "--lasso",
        type=float,
        metavar="LAMBDA1",
        help="the penalty on |θ|; with ridge, the elastic net",
    )
    add("--delta", type=float, metavar="D", help="Huber's threshold (default: from the residuals)")
    add("--bandwidth", metavar="T", help="the local model's τ, or auto (the default)")
    add("--weights", metavar="COL", help="how much each row counts")
    add("--uncertainty", metavar="COL", help="each y's standard deviation")
    add("--categorical", nargs="+", metavar="COL", help="numeric columns that hold category codes")
    add("--baseline", nargs=2, action="append", dest="baselines", metavar=("COL", "LEVEL"))
    add("--positive-class", metavar="LABEL")
    add("--compute", nargs=2, action="append", dest="derived", metavar=("NAME", "EXPRESSION"))
    add("--exclude-where", action="append", dest="excluded_where", metavar="CONDITION")

    add = parser.add_argument_group("how to fit it").add_argument
    add("--method", type=str.lower, help=", ".join(METHODS))
    add("--alpha", type=str.lower, metavar="A", help="the learning rate, or auto (the default)")
    add("--iterations", type=int, metavar="N", help="the most steps to take (default 1500)")
    add("--tolerance", type=float, metavar="T", help="default 1e-12; 0 runs all N iterations")
    add("--start", type=float, nargs="+", metavar="THETA", help="θ at iteration 0, as scaled")
    add("--batch-size", type=int, metavar="B", help="rows in each step of sgd (default 8)")
    add("--constant-alpha", action="store_true", help="sgd keeps its α, and does not let it decay")
    add("--scaling", type=str.lower, choices=["standard", "range", "none"])
    add("--powers", type=str.lower, choices=["scaled", "raw"], help="powers of which columns")
    add("--ddof", type=int, choices=[1, 0], help="the sd divides by m - ddof")

    add = parser.add_argument_group("standard errors, p-values and intervals").add_argument
    add("--errors", type=str.lower, choices=["classical", "robust", "bootstrap"])
    add("--resamples", type=int, metavar="B", help="refits of the bootstrap (default 2000)")

    add = parser.add_argument_group("holding rows out").add_argument
    add("--validation", type=float, metavar="FRACTION")
    add("--seed", type=int, metavar="S", help="for all that is drawn at random (default 0)")
    add("--split", metavar="COL", help='marks rows train, validation or test; or "Year < 2005"')


def add_reading_options(parser: Parser) -> None:
    add = parser.add_argument_group("reading the file (all guessed by default)").add_argument
    add("--encoding", metavar="NAME", help="such as cp1251 or gb18030")
    add("--separator", metavar="C", help="a character, or tab or space")
    add("--decimal", metavar="C")
    add("--skip-rows", type=int, metavar="N", help="lines above the table")
    add("--table", type=int, metavar="N", help="which of several tables (default 1)")
    add("--cells", metavar="RANGE", help="where the table is: B3:F40, B3:F or 3:40")
    add("--header", action="store_true")
    add("--no-header", action="store_true")
    add("--header-rows", type=int, metavar="N", help="rows to join into the headings")
    add("--row-names", action=argparse.BooleanOptionalAction, help="under a header one name short")
    add("--sheet", metavar="NAME")
    add("--missing", nargs="+", metavar="TEXT", help="more texts that mean “no value”")
    add("--not-missing", nargs="+", metavar="TEXT", help="these are values, such as NA or -999")
    add("--exact-labels", action="store_true", help="labels that differ in case stay apart")
    add("--ignore-marks", action="store_true", help="read 35.5* or 2620 e as plain numbers")
    add("--dates", type=str.lower, choices=["dmy", "mdy"])
