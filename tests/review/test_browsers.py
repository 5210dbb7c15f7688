"""`optics review` by mouse and by keyboard, in Chromium and in Firefox."""

import pytest
from rig import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, ChromeOptions, FirefoxOptions, Keys, Remote
from selenium.webdriver.support.wait import WebDriverWait


class ReviewPage:
    def __init__(self, driver):
        self.driver = driver

    def wait_for(self, condition):
        wait = WebDriverWait(self.driver, 60, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def text(self, selector):
        return self.driver.execute_script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def shown(self):
        """The open item's text, once it has loaded."""
        return self.wait_for(lambda: self.text("[data-key][open] > .body"))

    def focus(self):
        return " ".join(self.driver.switch_to.active_element.text.split())

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def open(self, name):
        row = self.all(f'[data-name^="{name}"], [data-test="{name}"]')[0]
        if not row.get_property("open"):
            row.find_element("css selector", "summary").click()
        self.wait_for(lambda: row.find_elements("css selector", ":scope > :not(summary) > *"))

    def button(self, label):
        self.shown()
        return next(each for each in self.all("[data-ticket]") if each.text.startswith(label))

    def said(self, words, role="status"):
        self.wait_for(lambda: words in self.text(f"[role={role}]"))


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request, tmp_path_factory, slow):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "chromium":
        server, options, arguments = webdriver.chromedriver(folder), ChromeOptions(), webdriver.HEADLESS_CHROME["args"]
    else:
        command = [webdriver.program("geckodriver"), "--port={port}", "--websocket-port=0"]
        server, options, arguments = webdriver.ServerProcess(command, folder / "log"), FirefoxOptions(), ["-headless"]
    for argument in arguments:
        options.add_argument(argument)
    with server, Remote(server.url, options=options) as driver:
        driver.set_window_size(1280, 1000)
        yield ReviewPage(driver)


def test_by_mouse_each_change_is_shown_and_then_made(page, ran, review):
    server, before = review(ran), ran.files()
    page.driver.get(server.url)
    assert page.text("h1") == "11 changes to review"
    assert "+ Gift,Press Element,Extras" in page.shown()
    assert ran.files() == before
    # Its second click must not decide on the item that opens next.
    ActionChains(page.driver).double_click(page.button("Approve")).perform()
    page.said("Version 2 of 'Gift' is now current")

    assert "baselines/" in page.shown()
    page.wait_for(lambda: [image.get_property("naturalWidth") for image in page.all("[open] img")] == [300] * 3)
    page.button("Approve").click()
    page.said("Wrote the baseline")
    for name, label, said in [
        ("archive", "Apply", "added"),
        ("total", "Apply", "to 'total'"),
        ("All", "Apply 7", "more"),
    ]:
        page.open(name)
        page.button(label).click()
        page.said(said)
    assert page.text("h1") == page.focus() == "Nothing more needs a decision"
    assert ran.execute("--no-heal").stdout.count("PASS") == 7

    page.open("Gift")
    page.open("Version 1")
    assert "+ Gift,Press Element,Gift wrap" in page.shown()
    page.button("Revert to version 1").click()
    page.said("Version 1 of 'Gift' is now current")
    assert b"Extras" not in ran.files()["modules.csv"]
    assert "Stopped after 6 decisions." in server.stop()
    page.all("[data-name='Version 2'] summary")[0].click()
    page.said("Optics does not answer", "alert")


def test_by_keyboard_the_focus_follows_the_decisions_on_a_downloaded_run(page, checkout, downloaded, review):
    baselines = checkout.files("baselines")
    page.driver.get(review(checkout, "--from", downloaded).url)
    for row, key, said in [
        ("Gift", "r", "Declined"),
        ("card", "r", "as it is"),
        ("archive", "r", "will not be healed"),
    ]:
        page.shown()
        assert page.focus().startswith(row)
        page.keys(key)
        page.said(said)
    page.shown()
    page.keys("j", "j", "k")
    assert page.focus().startswith("browse is now")
    page.keys(Keys.ENTER)
    page.wait_for(lambda: "css=#browse" in page.shown())
    page.keys(Keys.TAB, Keys.ENTER)
    assert page.all("#zoom")[0].is_displayed()
    page.keys("a", Keys.ESCAPE, Keys.TAB, Keys.TAB)
    assert page.focus().startswith("Apply")
    page.keys(Keys.ENTER)
    page.said("to 'browse'")
    page.shown()
    assert page.focus().startswith("css=#main")
    page.keys("a")
    page.said("replaced css=#main")

    written = b"".join(checkout.files().values())
    assert (written.count(b"role="), b"Extras" in written, checkout.files("baselines")) == (2, False, baselines)
    assert page.all(".name b b") == []
    assert "<b>Help</b>" in page.text("[data-name=help] summary")


def test_a_file_that_changed_meanwhile_is_shown_again_before_it_is_written(page, ran, review):
    page.driver.get(review(ran).url)
    page.open("browse")
    assert "3+ browse," in page.shown()
    edited = ran.write("elements.csv", ran.files()["elements.csv"].replace(b"password,", b"new,x\r\npassword,"))
    before = edited.read_bytes()
    page.button("Apply").click()
    page.said("nothing was written", "alert")
    assert "4+ browse," in page.shown()
    assert (page.focus().split()[0], edited.read_bytes()) == ("browse", before)
    page.button("Apply").click()
    page.said("elements.csv:4: added")

    ran.optics("heals", "apply", "help")
    page.all("[data-name=help] summary")[0].click()
    page.said("help has changed, or been decided", "alert")
    assert page.all("[data-name=help]") == []


def test_another_site_can_neither_frame_the_page_nor_decide(page, ran, site, review):
    server = review(ran)
    page.driver.get(server.url)
    ticket, before = page.button("Approve").get_attribute("data-ticket"), ran.files()
    page.driver.get(site.show(f"<iframe src='{server.url}'></iframe>"))
    post = (
        "fetch(arguments[0], {method: 'POST', mode: 'no-cors', body: arguments[1]}).catch(() => 0).then(arguments[2])"
    )
    page.driver.execute_async_script(post, f"{server.url}decide", ticket)
    page.driver.switch_to.frame(0)
    assert page.all("[data-key]") == []
    page.driver.switch_to.default_content()
    assert ran.files() == before
    assert "Stopped after 0 decisions" in server.stop()
