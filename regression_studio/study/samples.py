"""The catalogue of samples: what each teaches, and the settings that show it."""

from dataclasses import dataclass

from regression_studio.data.samples.tables import CREDITS, load_sample
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    teaches: str
    settings: Settings = Settings()  # noqa: RUF009 (it is immutable)

    @property
    def synthetic(self) -> bool:
        return self.name not in CREDITS

    @property
    def credit(self) -> str:
        return CREDITS.get(self.name, "Synthetic")


_CATALOGUE = (
    Sample(
        "houses",
        "House prices",
        "Watch gradient descent fit a straight line.",
        Settings(method="gd", alpha=0.1),
    ),
    Sample(
        "house-features",
        "Houses, four features",
        "Size, bedrooms, floors and age each get a θ.",
        Settings(method="gd", alpha=0.1),
    ),
    Sample(
        "taxi-fares",
        "Taxi fares",
        "Unscaled, descent zigzags down a narrow valley.",
        Settings(method="gd", scaling="none"),
    ),
    Sample(
        "used-cars",
        "Used cars",
        "Miles beside years: hopeless until you scale.",
        Settings(method="gd", scaling="none"),
    ),
    Sample(
        "braking",
        "Stopping distances",
        "A curve is a linear fit on a new feature, speed².",
        Settings(degree=2),
    ),
    Sample(
        "temperatures",
        "A day's temperatures",
        "A high degree fits 12 readings and misses the rest.",
        Settings(degree=10, split="part"),
    ),
    Sample(
        "six-houses",
        "Six houses",
        "A normal equation small enough to do by hand.",
        Settings(scaling="none"),
    ),
    Sample("feet-and-metres", "Feet and metres", "One size in two units: XᵀX has no inverse."),
    Sample("four-houses", "Four houses", "Five parameters for four rows: many perfect fits."),
    Sample(
        "wheat",
        "Wheat fields",
        "Three of ten features matter. The lasso finds them.",
        Settings(target="harvest", lasso=6.5),
    ),
    Sample("pass-or-fail", "Pass or fail", "Logistic regression turns hours into a probability."),
    Sample("admissions", "Admissions", "Two marks, and a straight decision boundary."),
    Sample(
        "ring",
        "Good loaves",
        "Squared terms bend the boundary into a ring.",
        Settings(degree=2),
    ),
    Sample("separated", "Ripe peaches", "Classes that never overlap have no best fit."),
    Sample(
        "commutes",
        "Ways to work",
        "Softmax shares a map among three classes.",
        Settings(target="transport", method="gd", alpha=1.0),
    ),
    Sample("outliers", "Salaries", "Two outliers do little; one far point tilts the line."),
    Sample(
        "claims",
        "Insurance claims",
        "Poisson regression turns counts into a rate.",
        Settings(formula="claims ~ age + offset(log(years))", model="poisson"),
    ),
    Sample(
        "traffic",
        "A day's traffic",
        "Many short, local lines trace any curve.",
        Settings(model="local", bandwidth=0.12, query=(("hour", 15.5),)),
    ),
    Sample(
        "resistor",
        "A resistor, with error bars",
        "Precise points pull hardest, and χ² judges the fit.",
        Settings(target="voltage", uncertainty="sigma"),
    ),
    Sample(
        "capacitor",
        "A discharging capacitor",
        "Type the curve, and read off τ with its error.",
        Settings(equation="volts = V0 * exp(-time / tau) + c", uncertainty="error"),
    ),
    Sample(
        "spring",
        "A weight on a spring",
        "Many valleys: some starts stick, and some do not.",
        Settings(equation="height = amplitude * sin(omega * time)"),
    ),
    Sample(
        "penguins",
        "Palmer penguins",
        "Mass by flipper length. Add species as a feature.",
        Settings(target="body_mass_g", features=("flipper_length_mm",)),
    ),
    Sample("engel", "Engel's food budgets", "The residuals fan out as income grows."),
    Sample(
        "mauna-loa",
        "Mauna Loa CO₂",
        "A rising curve, with the seasons left in the residuals.",
        Settings(degree=2),
    ),
    Sample("longley", "Longley's economy", "Six features that nearly repeat one another."),
    Sample("stack-loss", "Stack loss", "21 days at a chemical plant, a few of them odd."),
)
SAMPLES = {sample.name: sample for sample in _CATALOGUE}


def sample_study(name: str) -> Study:
    table = load_sample(name)
    return Study(table, SAMPLES[name].settings)
