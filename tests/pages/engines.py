"""Firefox and WebKit as Debian ships them. Playwright drives only its own builds, so these go through WebDriver."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tests.pages.visitor import PATIENCE_MS
from tests.support.programs import program


class DrivenPage:
    """The part of Playwright's page that the checker's tests use."""

    def __init__(self, driver, url):
        self._driver = driver
        driver.set_script_timeout(PATIENCE_MS / 1000)
        driver.get(url)

    def evaluate(self, function, argument=None):
        return self._driver.execute_script(f"return ({function})(arguments[0])", argument)

    def set_input_files(self, selector, path):
        self._driver.find_element("css selector", selector).send_keys(str(path))


@contextmanager
def firefox(url):
    options = webdriver.FirefoxOptions()
    options.binary_location = str(program("firefox-esr"))
    options.add_argument("--headless")
    options.set_preference("intl.accept_languages", "en-GB")
    # The tests' server has no name, and this keeps Firefox from calling its makers.
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(str(program("geckodriver")))) as driver:
        yield DrivenPage(driver, url)


@contextmanager
def webkit(url):
    """WebKitGTK has no headless mode, so it gets a display of its own."""
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}", "LC_ALL": "C.UTF-8"}
            service = webdriver.WebKitGTKService(str(program("WebKitWebDriver")), env=environment)
            with webdriver.WebKitGTK(service=service) as driver:
                yield DrivenPage(driver, url)
        finally:
            screen.terminate()
