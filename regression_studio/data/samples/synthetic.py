"""The made-up samples. Lessons quote their values, so a change here changes the lessons."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from regression_studio.data.samples.draws import Draws
from regression_studio.data.table import Column
from regression_studio.data.truth import Truth

Columns = tuple[Column, ...]
_SQUARE_METRES_PER_FOOT = 0.09290304

TRUTHS = {
    "houses": Truth("price", ("size",), lambda size: 70 + 0.135 * size, 38),
    "house-features": Truth(
        "price",
        ("size", "bedrooms", "floors", "age"),
        lambda size, rooms, floors, age: 95 + 0.115 * size + 12 * rooms + 16 * floors - 1.3 * age,
        22,
    ),
    "taxi-fares": Truth("fare", ("distance",), lambda distance: 5.5 + 1.7 * distance, 1.1),
    "used-cars": Truth(
        "price", ("mileage", "age"), lambda miles, age: 24500 - 0.06 * miles - 800 * age, 1100
    ),
    "braking": Truth(
        "distance",
        ("speed",),
        lambda speed: 2 + 0.05 * speed + 0.0075 * speed**2,
        4,
        widening=lambda speed: 0.4 + speed / 130,
    ),
    "temperatures": Truth(
        "temperature", ("hour",), lambda hour: 15 + 6 * np.sin((hour - 9) * np.pi / 12), 1.3
    ),
    "feet-and-metres": Truth("price", ("square_feet",), lambda feet: 70 + 0.135 * feet, 30),
    "wheat": Truth(
        "harvest",
        ("nitrogen", "rainfall", "weeds"),
        lambda nitrogen, rainfall, weeds: 2 + 0.02 * nitrogen + 0.007 * rainfall - 0.08 * weeds,
        0.8,
    ),
    "pass-or-fail": Truth("passed", ("hours",), lambda hours: 0.85 * (hours - 6)),
    "admissions": Truth(
        "admitted",
        ("maths", "essay"),
        lambda maths, essay: 0.17 * (maths - 64) + 0.12 * (essay - 64),
    ),
    "ring": Truth(
        "good",
        ("temperature", "minutes"),
        lambda heat, minutes: 5 * (1 - (((heat - 200) / 28) ** 2 + ((minutes - 35) / 10.5) ** 2)),
    ),
}
"""For the samples whose target is a known function of their features, with noise."""


def _columns(**values: ArrayLike) -> Columns:
    return tuple(Column(name, np.array(each, float) + 0.0) for name, each in values.items())


def _houses() -> Columns:
    draws = Draws(4, 48)
    size = draws.uniform(700, 3600).round(-1)
    return _columns(size=size, price=draws.targets(TRUTHS["houses"], size).round())


def _house_features() -> Columns:
    draws = Draws(2, 60)
    size = draws.uniform(700, 3600).round(-1)
    bedrooms = (0.8 + size / 950 + draws.normal(0.7)).round().clip(1, 6)
    floors = (0.9 + size / 2800 + draws.normal(0.5)).round().clip(1, 3)
    age = draws.uniform(1, 70).round()
    price = draws.targets(TRUTHS["house-features"], size, bedrooms, floors, age)
    return _columns(size=size, bedrooms=bedrooms, floors=floors, age=age, price=price.round())


def _taxi_fares() -> Columns:
    draws = Draws(1, 40)
    distance = draws.spread(0.4, 7.2).round(1)
    return _columns(distance=distance, fare=draws.targets(TRUTHS["taxi-fares"], distance).round(1))


def _used_cars() -> Columns:
    draws = Draws(3, 60)
    age = draws.uniform(1, 12).round()
    mileage = (age * draws.uniform(5000, 17000)).round(-2)
    price = draws.targets(TRUTHS["used-cars"], mileage, age)
    return _columns(mileage=mileage, age=age, price=price.round(-1))


def _braking() -> Columns:
    draws = Draws(5, 40)
    speed = draws.spread(10, 130).round()
    distance = draws.targets(TRUTHS["braking"], speed)
    return _columns(speed=speed, distance=distance.round(1))


def _temperatures() -> Columns:
    training, validation = Draws(383, 12), Draws(100, 20)
    first, later = training.spread(2, 24).round(1), validation.spread(3.5, 22.5).round(1)
    hour, truth = np.r_[first, later], TRUTHS["temperatures"]
    temperature = np.r_[training.targets(truth, first), validation.targets(truth, later)]
    parts = np.repeat([0.0, 1.0], [training.count, validation.count])
    part = Column("part", parts, "text", ("train", "validation"))
    return (part, *_columns(hour=hour, temperature=temperature.round(1)))


def _six_houses() -> Columns:
    return _columns(size=[1, 2, 2, 3, 3, 4], price=[3, 4, 6, 8, 6, 9])


def _feet_and_metres() -> Columns:
    draws = Draws(7, 20)
    feet = draws.uniform(700, 3600).round(-1)
    price = draws.targets(TRUTHS["feet-and-metres"], feet).round()
    metres = (feet * _SQUARE_METRES_PER_FOOT).round(7)  # every digit, so exactly dependent
    return _columns(square_feet=feet, square_metres=metres, price=price)


def _four_houses() -> Columns:
    return _columns(
        size=[950, 1480, 1920, 2650],
        bedrooms=[2, 3, 3, 5],
        floors=[1, 1, 2, 2],
        age=[52, 18, 34, 9],
        price=[165, 295, 340, 485],
    )


def _wheat() -> Columns:
    draws = Draws(432, 40)
    nitrogen = draws.uniform(40, 200).round()
    potash = (30 + 0.2 * nitrogen + draws.normal(14)).round()
    rainfall, weeds = draws.uniform(300, 700).round(-1), draws.uniform(0, 30).round()
    spans = {"altitude": (20, 300), "incline": (0, 12), "acidity": (5.8, 7.6), "stones": (0, 20)}
    spans |= {"hedges": (0, 900), "road": (0.1, 6)}
    idle = {name: draws.uniform(*span).round(1) for name, span in spans.items()}
    harvest = draws.targets(TRUTHS["wheat"], nitrogen, rainfall, weeds).round(1)
    return _columns(
        nitrogen=nitrogen, potash=potash, rainfall=rainfall, weeds=weeds, **idle, harvest=harvest
    )


def _pass_or_fail() -> Columns:
    draws = Draws(3, 40)
    hours = draws.spread(0.5, 12).round(1)
    return _columns(hours=hours, passed=draws.targets(TRUTHS["pass-or-fail"], hours))


def _admissions() -> Columns:
    draws = Draws(6, 100)
    maths, essay = draws.uniform(30, 100).round(), draws.uniform(30, 100).round()
    admitted = draws.targets(TRUTHS["admissions"], maths, essay)
    return _columns(maths=maths, essay=essay, admitted=admitted)


def _ring() -> Columns:
    draws = Draws(2, 140)
    temperature, minutes = draws.uniform(160, 240).round(), draws.uniform(20, 50).round(1)
    good = draws.targets(TRUTHS["ring"], temperature, minutes)
    return _columns(temperature=temperature, minutes=minutes, good=good)


def _separated() -> Columns:
    draws = Draws(8, 40)
    ripe = np.arange(draws.count) % 2
    sugar = 9 + 4 * ripe + draws.uniform(-2.2, 2.2)
    firmness = 6.5 - 2.5 * ripe + draws.uniform(-1.4, 1.4)
    return _columns(sugar=sugar.round(1), firmness=firmness.round(1), ripe=ripe)


def _commutes() -> Columns:
    draws = Draws(12, 150)
    distance, temperature = draws.uniform(0.3, 9).round(1), draws.uniform(-2, 28).round(1)
    warmth = (temperature - 13) / 7
    appeal = np.array([0.4 * (distance - 5) - warmth, warmth, 0.9 * (3.6 - distance)])
    whims = [-np.log(-np.log1p(-draws.uniform())) for _ in appeal]
    chosen = np.argmax(appeal + whims, axis=0).astype(float)
    transport = Column("transport", chosen, "text", ("bus", "cycle", "walk"))
    return (*_columns(distance=distance, temperature=temperature), transport)


def _outliers() -> Columns:
    draws = Draws(9, 22)
    years = draws.spread(0.5, 12).round(1)
    salary = (32 + 2.6 * years + draws.normal(2.4)).round(1)
    # Two rows far off the line but central; then one far out, where it has the leverage to tilt it.
    return _columns(experience=[*years, 6.5, 7.5, 30], salary=[*salary, 82, 24, 48])


def _capacitor() -> Columns:
    draws = Draws(6, 25)
    time = 0.5 * np.arange(25)
    volts = 4.8 * np.exp(-time / 2.6) + 0.25
    error = (0.05 + 0.03 * volts).round(2)
    return _columns(time=time, volts=(volts + error * draws.normal()).round(2), error=error)


def _spring() -> Columns:
    draws = Draws(7, 60)
    time = draws.spread(0, 8).round(2)
    return _columns(time=time, height=(4 * np.sin(3 * time) + draws.normal(0.5)).round(1))


def _claims() -> Columns:
    draws = Draws(3, 50)
    age, years = draws.spread(18, 68).round(), draws.uniform(30, 200).round()
    expected = years * 0.45 * np.exp(-0.045 * (age - 18))
    # The events that arrive in that time, with exponential waits between them.
    arrivals = np.cumsum([-np.log1p(-draws.uniform()) for _ in range(200)], axis=0)
    return _columns(age=age, years=years, claims=(arrivals < expected).sum(axis=0))


def _traffic() -> Columns:
    draws = Draws(5, 90)
    hour = draws.spread(0, 24).round(1)
    humps = ((8, 1.2, 520), (13, 4.5, 380), (17.5, 1.6, 430))
    flow = 150 + sum(size * np.exp(-(((hour - at) / sd) ** 2) / 2) for at, sd, size in humps)
    return _columns(hour=hour, cars=(flow + draws.normal(45)).round())


def _resistor() -> Columns:
    draws = Draws(6, 12)
    current = draws.spread(1, 13).round(1)
    sigma = (draws.uniform(0.2, 1.2) ** 2 + 0.1).round(2)
    voltage = 0.82 * current + sigma * draws.normal()
    return _columns(current=current, voltage=voltage.round(2), sigma=sigma)


SYNTHETIC: dict[str, tuple[Callable[[], Columns], str]] = {
    "houses": (_houses, "Size is in square feet, and price in thousands."),
    "house-features": (
        _house_features,
        "Size is in square feet, age in years, and price in thousands.",
    ),
    "taxi-fares": (_taxi_fares, "Distance is in kilometres."),
    "used-cars": (_used_cars, "Mileage is in miles, and age in years."),
    "braking": (_braking, "Speed is in km/h, and stopping distance in metres."),
    "temperatures": (_temperatures, "Temperature is in °C, by hour of the day."),
    "six-houses": (
        _six_houses,
        "Size is in thousands of square feet, and price in hundreds of thousands.",
    ),
    "feet-and-metres": (_feet_and_metres, "Price is in thousands."),
    "four-houses": (_four_houses, "Size is in square feet, age in years, and price in thousands."),
    "wheat": (
        _wheat,
        "Harvest, in tonnes a hectare, depends only on nitrogen, rainfall and weeds.",
    ),
    "pass-or-fail": (_pass_or_fail, "Hours of revision, and 1 for a pass."),
    "admissions": (_admissions, "Two marks out of 100, and 1 for a place."),
    "ring": (_ring, "Oven temperature in °C, minutes of baking, and 1 for a good loaf."),
    "separated": (_separated, "Sugar is in °Brix, firmness in kg, and 1 is a ripe peach."),
    "commutes": (_commutes, "Distance is in kilometres, and temperature in °C."),
    "outliers": (_outliers, "Experience is in years, and salary in thousands."),
    "claims": (_claims, "Each row is drivers of one age, and their total years of insurance."),
    "traffic": (_traffic, "Cars an hour on one road, by hour of the day."),
    "resistor": (_resistor, "Current is in mA; voltage and its sd, sigma, in volts."),
    "capacitor": (_capacitor, "Time is in seconds. Error is each voltage's standard deviation."),
    "spring": (_spring, "Time is in seconds, and height in centimetres."),
}
"""By name: what makes the columns, and a sentence on their units."""
