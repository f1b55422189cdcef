"""Opens reports in headless Chromium, and works their controls as a reader would."""

import base64
import shutil

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


class Report:
    def __init__(self, browser, path):
        assert path.stat().st_size < 15e6
        self.browser = browser
        browser.get(path.as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def wait(self, condition):
        WebDriverWait(self.browser, 60, poll_frequency=0.05).until(lambda _: condition())

    def viewer(self, number=0):
        form = self.all(".viewer")[number]
        self.browser.execute_script("arguments[0].scrollIntoView()", form)
        self.wait(lambda: form.get_attribute("data-ready") is not None)
        return form

    def control(self, name):
        return self.one(f'.viewer [name="{name}"]')

    def place(self, name):
        return int(self.control(name).get_attribute("value"))

    def label(self, name):
        return self.one(f'.viewer [name="{name}"] + output').text

    def choose(self, name, text):
        place = [option.text for option in Select(self.control(name)).options].index(text)
        self.control(name).send_keys(Keys.HOME + Keys.DOWN * place)

    def slide(self, name, place):
        """With the keyboard, from the nearer of the present place and the ends."""
        control = self.control(name)
        ends = {0: Keys.HOME, int(control.get_attribute("max")): Keys.END, self.place(name): ""}
        start = min(ends, key=lambda end: abs(end - place))
        control.send_keys(ends[start] + (Keys.RIGHT if place > start else Keys.LEFT) * abs(place - start))

    def pointer_at(self, element, right, down):
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        x, y = (right - 0.5) * element.size["width"], (down - 0.5) * element.size["height"]
        return ActionChains(self.browser, duration=0).move_to_element_with_offset(element, round(x), round(y))

    def hover(self, element, right, down):
        self.pointer_at(element, right, down).perform()
        return self.one("#tip").text

    def scroll(self, element, distance):
        ActionChains(self.browser).scroll_from_origin(ScrollOrigin.from_element(element), 0, distance).perform()

    def pixels(self, canvas):
        width, text = self.browser.execute_script(
            """const [canvas] = arguments;
            const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            return [canvas.width, btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""))];""",
            canvas,
        )
        return np.frombuffer(base64.b64decode(text), np.uint8).reshape(-1, width, 4)[..., :3].astype(int)

    def cursors(self, control):
        """Where the cursor stands on each chart that follows a control, in the units of its linear axis."""
        return self.browser.execute_script(
            """return [...document.querySelectorAll(`svg[data-follows="${arguments[0]}"]`)].map((svg) => {
              const [low, high, from, to] = JSON.parse(svg.dataset.xAxis);
              return low + (high - low) * (svg.querySelector(".cursor").getBBox().x - from) / (to - from);
            });""",
            control,
        )


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromedriver"):
        pytest.skip("there is no chromedriver")
    options = webdriver.ChromeOptions()
    for flag in ["headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "window-size=1100,1300"]:
        options.add_argument(f"--{flag}")
    # No name resolves, so the pages are offline.
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.add_argument("--disable-background-networking")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def opened(browser):
    """An error of a script, or a request that the page's policy refuses, fails the test."""
    yield lambda path: Report(browser, path)
    assert browser.get_log("browser") == []


@pytest.fixture
def report(opened, folder):
    """The report in `out` of the module's own `folder`, with its viewer started."""
    report = opened(folder / "out/report.html")
    report.viewer()
    return report
