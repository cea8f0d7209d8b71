"""An hour, run quickly: a slider move every two seconds, and every lesson four times."""

from regression_studio.lessons.names import built_in
from tests.benchmarks.driving import Driver
from tests.benchmarks.memory import megabytes

ROUNDS, MOVES = 4, 450


def move_sliders(driver):
    sliders = driver["alphaSlider"], driver["ridgeSlider"]
    for move in range(MOVES):
        slider = sliders[move // 50 % 2]
        to = slider.minimum() + move * 7 % (slider.maximum() - slider.minimum())
        driver.time(lambda slider=slider, to=to: slider.setValue(to), rest=0)


def take_lessons(driver):
    lessons, steps = driver.window.lessons, 0
    for path in built_in().values():
        driver.time(lambda path=path: lessons.open(path, 0), rest=0)
        while lessons.player.asking or not lessons.player.at_last_step:
            driver.time(lessons.player.forward, rest=0)
        steps += lessons.player.position + 1
    driver.time(lessons.player.leave)
    return steps


def hour():
    """The lesson steps taken, and the memory after each round."""
    driver, steps, memory = Driver(), 0, []
    for _ in range(ROUNDS):
        move_sliders(driver)
        steps += take_lessons(driver)
        memory.append(megabytes())
    driver.close()
    return steps, memory
