# Generated from the keywords' signatures: python -m optics.api.signatures > optics/api/methods.py
# mypy: disable-error-code="no-any-return"
# fmt: off
"""A method for each keyword. None leaves a parameter at its default, and `${name}` is a variable."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Values = str | Sequence[str]  # Several are fallbacks for each other, or the items of a list.
Text = str | int | float
Number = int | float | str


class KeywordMethods(ABC):
    @abstractmethod
    def _call(self, keyword: str, arguments: dict[str, Any]) -> Any: ...

    def answer_next_dialog(self, answer: str, text: Text | None = None, *, store_as: str | None = None) -> None:
        """Say how to answer the next alert, confirm or prompt. Put it before the step that opens the dialog."""
        self._call("answer_next_dialog", locals())

    def assert_absence(self, element: Values, timeout: Number | None = None, *, store_as: str | None = None,
            soft: bool | str | None = None) -> None:
        """Wait until the element is gone, once the app has finished what the last action started."""
        self._call("assert_absence", locals())

    def assert_attribute(self, element: Values, name: Text, expected: Text, timeout: Number | None = None, *,
            store_as: str | None = None, soft: bool | str | None = None) -> None:
        """Wait until an attribute, such as `href` or `aria-expanded`, is exactly this, as the page has written it."""
        self._call("assert_attribute", locals())

    def assert_count(self, element: Values, expected: Number, timeout: Number | None = None, *,
            store_as: str | None = None, soft: bool | str | None = None) -> None:
        """Wait until an element has this many visible matches: `3`, `>=1` or `<10`."""
        self._call("assert_count", locals())

    def assert_equality(self, output: Text, expression: Text, event_name: Text | None = None, *,
            store_as: str | None = None, soft: bool | str | None = None) -> None:
        """Fail unless two values are the same text, apart from space around them. `True` equals `true`."""
        self._call("assert_equality", locals())

    def assert_file(self, file_path: str | Path, contains: Text | None = None, *, store_as: str | None = None,
            soft: bool | str | None = None) -> None:
        """Fail unless a file exists, is not empty, and holds the text `contains` as whole words, in the same case."""
        self._call("assert_file", locals())

    def assert_list(self, element: Values, expected: Values, timeout: Number | None = None, *,
            store_as: str | None = None, soft: bool | str | None = None) -> None:
        """Wait until the texts of all of an element's visible matches are exactly these (`a|b`), in this order."""
        self._call("assert_list", locals())

    def assert_presence(self, elements: Values, timeout_str: Number | None = None, rule: str | None = None,
            event_name: Text | None = None, fail: bool | str | None = None, *, timeout: Number | None = None,
            store_as: str | None = None, soft: bool | str | None = None) -> bool:
        """Wait until any or all of the elements (`a|b`) are in the page."""
        return self._call("assert_presence", locals())

    def assert_request(self, url: Text, method: Text | None = None, contains: Text | None = None,
            timeout: Number | None = None, *, store_as: str | None = None, soft: bool | str | None = None) -> None:
        """Wait until the current user's browser has sent a request in this test. In `url`, `*` stands for any text."""
        self._call("assert_request", locals())

    def assert_screenshot(self, name: Text, element: Values | None = None, tolerance: Number | None = None,
            mask: Values | None = None, timeout: Number | None = None, *, store_as: str | None = None,
            soft: bool | str | None = None) -> None:
        """Wait until what the window shows, or the whole of an element, is still and looks like its baseline."""
        self._call("assert_screenshot", locals())

    def assert_text(self, element: Values, expected: Text, timeout: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None, match: str | None = None,
            soft: bool | str | None = None) -> None:
        """Wait until an element's text, or a field's value, is exactly this. Only white space may differ."""
        self._call("assert_text", locals())

    def assert_url(self, text: Text, timeout: Number | None = None, *, store_as: str | None = None,
            soft: bool | str | None = None) -> None:
        """Wait until the address of the current tab contains the text."""
        self._call("assert_url", locals())

    def assert_visibility(self, elements: Values, timeout_str: Number | None = None, rule: str | None = None,
            event_name: Text | None = None, fail: bool | str | None = None, *, timeout: Number | None = None,
            store_as: str | None = None, soft: bool | str | None = None) -> bool:
        """Wait until any or all of the elements (`a|b`) are on the screen, and not hidden, covered or scrolled away."""
        return self._call("assert_visibility", locals())

    def capture_pagesource(self, event_name: Text | None = None, *, store_as: str | None = None) -> str:
        """Save the page's source, with secrets masked, and return it."""
        return self._call("capture_pagesource", locals())

    def capture_screenshot(self, event_name: Text | None = None, *, store_as: str | None = None) -> str:
        """Save a picture of the screen, with secrets blanked, and return it as base64 PNG."""
        return self._call("capture_screenshot", locals())

    def clear_element_text(self, element: Values, aoi_x: Number | None = None, aoi_y: Number | None = None,
            aoi_width: Number | None = None, aoi_height: Number | None = None, event_name: Text | None = None,
            index: Number | None = None, *, store_as: str | None = None) -> None:
        """Empty a field."""
        self._call("clear_element_text", locals())

    def close_and_terminate_app(self, *, store_as: str | None = None) -> None:
        """Close the app. A browser's next Launch App starts with no cookies or storage."""
        self._call("close_and_terminate_app", locals())

    def condition(self, *pairs_then_else: Text, store_as: str | None = None) -> None:
        """Take pairs of a condition and a module, and run the module of the first condition that is true."""
        self._call("condition", locals())

    def date_evaluate(self, param1: str, param2: str, param3: str, param4: str | None = None, *,
            store_as: str | None = None) -> str:
        """Set a variable to a date (`2026-12-31`, `31 December 2026` or `today`), moved and formatted."""
        return self._call("date_evaluate", locals())

    def detect_and_press(self, element: Values, timeout: Number | None = None, event_name: Text | None = None, *,
            store_as: str | None = None) -> None:
        """Press an element if it appears within the timeout, and pass if it does not. Meant for optional pop-ups."""
        self._call("detect_and_press", locals())

    def double_press_element(self, element: Values, index: Number | None = None, *,
            store_as: str | None = None) -> None:
        """Double-click an element, or tap it twice on a phone."""
        self._call("double_press_element", locals())

    def download_file(self, element: Values, timeout: Number | None = None, *, store_as: str | None = None) -> str:
        """Press an element, wait until the file that it downloads is complete, and return the file's path."""
        return self._call("download_file", locals())

    def drag_element(self, element: Values, target: Values, *, store_as: str | None = None) -> None:
        """Drag an element onto another, and fail if the app does nothing when it is dropped."""
        self._call("drag_element", locals())

    def enter_number(self, element: Values, number: Text, aoi_x: Number | None = None, aoi_y: Number | None = None,
            aoi_width: Number | None = None, aoi_height: Number | None = None, event_name: Text | None = None,
            index: Number | None = None, *, store_as: str | None = None) -> None:
        """Replace what a field holds with a number, typed as it is written, so `007` keeps its zeros."""
        self._call("enter_number", locals())

    def enter_text(self, element: Values, text: Text, aoi_x: Number | None = None, aoi_y: Number | None = None,
            aoi_width: Number | None = None, aoi_height: Number | None = None, event_name: Text | None = None,
            index: Number | None = None, *, store_as: str | None = None) -> None:
        """Replace what a field holds. A label, placeholder or caption finds the field."""
        self._call("enter_text", locals())

    def enter_text_direct(self, text: Text, event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Type into whatever has the focus, after what it already holds."""
        self._call("enter_text_direct", locals())

    def enter_text_using_keyboard(self, text_input: Text, event_name: Text | None = None, *,
            store_as: str | None = None) -> None:
        """Another name for Enter Text Direct."""
        self._call("enter_text_using_keyboard", locals())

    def evaluate(self, param1: str, param2: str, *, store_as: str | None = None) -> str:
        """Set the variable `param1` to the result of the expression `param2`."""
        return self._call("evaluate", locals())

    def execute_module(self, module_name: str, *, store_as: str | None = None) -> None:
        """Run another module's steps here."""
        self._call("execute_module", locals())

    def execute_script(self, script_or_json: Text, event_name: Text | None = None, *,
            store_as: str | None = None) -> Any:
        """Run JavaScript and return its result: an expression, a body with `return`, or JSON `{script, args}`."""
        return self._call("execute_script", locals())

    def force_terminate_app(self, app_name: Text | None = None, event_name: Text | None = None, *,
            store_as: str | None = None) -> None:
        """Stop an app on a phone, by default the configured one."""
        self._call("force_terminate_app", locals())

    def get_app_version(self, app_package: Text | None = None, *, store_as: str | None = None) -> str:
        """Return the version of an app on a phone, by default the configured one."""
        return self._call("get_app_version", locals())

    def get_attribute(self, element: Values, name: Text, *, store_as: str | None = None) -> str:
        """Return an attribute of an element. It fails if the element has none of that name."""
        return self._call("get_attribute", locals())

    def get_count(self, element: Values, *, store_as: str | None = None) -> int:
        """Return how many visible matches an element has, once the app is at rest."""
        return self._call("get_count", locals())

    def get_driver_session_id(self, *, store_as: str | None = None) -> str:
        """Return the id of the driver's session."""
        return self._call("get_driver_session_id", locals())

    def get_interactive_elements(self, filter_config: str | None = None, compact: bool | str | None = None, *,
            store_as: str | None = None) -> list[dict[str, Any]]:
        """Return the visible elements of the kinds asked for, by default all, each with its text, bounds and XPath."""
        return self._call("get_interactive_elements", locals())

    def get_one_time_code(self, secret: Text, *, store_as: str | None = None) -> str:
        """Return the code that an authenticator app would show (TOTP). Keep it with `store_as`."""
        return self._call("get_one_time_code", locals())

    def get_screen_elements(self, *, store_as: str | None = None) -> dict[str, Any]:
        """Return a screenshot as base64 PNG together with the visible elements."""
        return self._call("get_screen_elements", locals())

    def get_text(self, element: Values, index: Number | None = None, aoi_x: Number | None = None,
            aoi_y: Number | None = None, aoi_width: Number | None = None, aoi_height: Number | None = None, *,
            store_as: str | None = None) -> str:
        """Return an element's text, or a field's value. Keep it with `store_as=name`."""
        return self._call("get_text", locals())

    def go_back(self, event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Go to the page or screen before this one."""
        self._call("go_back", locals())

    def hover_element(self, element: Values, *, store_as: str | None = None) -> None:
        """Move the pointer over an element, for example to open a menu."""
        self._call("hover_element", locals())

    def initialise_setup(self, *, store_as: str | None = None) -> None:
        """Do nothing, because the driver has started before the first step. It is here for existing suites."""
        self._call("initialise_setup", locals())

    def invoke_api(self, api_identifier: Text, *, store_as: str | None = None, soft: bool | str | None = None) -> Any:
        """Make the HTTP call `collection.api`, check the response, and set the variables that it extracts."""
        return self._call("invoke_api", locals())

    def is_element(self, element: Values, element_state: str, timeout: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None, soft: bool | str | None = None) -> None:
        """Wait until an element is in a state. An absent element is invisible, and is in no other state."""
        self._call("is_element", locals())

    def launch_app(self, app_identifier: Values | None = None, app_activity: Text | None = None,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Open a URL, an app id, or an HTML file of the project. With the app already open, go there."""
        self._call("launch_app", locals())

    def launch_other_app(self, app_name: Values, event_name: Text | None = None, *,
            store_as: str | None = None) -> None:
        """Open another app beside this one. In a browser, open a URL in a new tab."""
        self._call("launch_other_app", locals())

    def load_session(self, name: Text, *, store_as: str | None = None) -> None:
        """Replace the current user's cookies, storage and tabs with what Save Session has kept."""
        self._call("load_session", locals())

    def long_press_element(self, element: Values, index: Number | None = None, *, store_as: str | None = None) -> None:
        """Press an element, and hold it for just over a second."""
        self._call("long_press_element", locals())

    def mock_request(self, url: Text, status: Number | None = None, body: Text | None = None,
            method: Text | None = None, delay: Number | None = None, *, store_as: str | None = None) -> None:
        """Answer requests in place of their server, until the test ends. In `url`, `*` stands for any text."""
        self._call("mock_request", locals())

    def press_by_coordinates(self, coor_x: Number, coor_y: Number, repeat: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Press a point, given in pixels from the top left of the screen."""
        self._call("press_by_coordinates", locals())

    def press_by_percentage(self, percent_x: Number, percent_y: Number, repeat: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Press a point, given in percent (0 to 100) of the screen's width and height."""
        self._call("press_by_percentage", locals())

    def press_checkbox(self, element: Values, aoi_x: Number | None = None, aoi_y: Number | None = None,
            aoi_width: Number | None = None, aoi_height: Number | None = None, event_name: Text | None = None,
            index: Number | None = None, *, store_as: str | None = None) -> None:
        """Press a checkbox or a switch, which turns it to its other state. A caption beside it finds it."""
        self._call("press_checkbox", locals())

    def press_element(self, element: Values, repeat: Number | None = None, offset_x: Number | None = None,
            offset_y: Number | None = None, index: Number | None = None, aoi_x: Number | None = None,
            aoi_y: Number | None = None, aoi_width: Number | None = None, aoi_height: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Press an element once it is visible, enabled, still and not covered."""
        self._call("press_element", locals())

    def press_keycode(self, keycode: Text, event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Press a key, by its Android code (`66`), its name (`Enter`) or as a chord (`Ctrl+A`), on any driver."""
        self._call("press_keycode", locals())

    def press_radio_button(self, element: Values, aoi_x: Number | None = None, aoi_y: Number | None = None,
            aoi_width: Number | None = None, aoi_height: Number | None = None, event_name: Text | None = None,
            index: Number | None = None, *, store_as: str | None = None) -> None:
        """Press a radio button. A caption beside it finds it."""
        self._call("press_radio_button", locals())

    def read_data(self, input_element: str, file_path: str | Path, query: Text | None = None, *,
            store_as: str | None = None) -> Any:
        """Set a variable from a `.csv`, `.json` or `.xlsx` file, or from the environment with `ENV:NAME`. Cells stay
        text."""
        return self._call("read_data", locals())

    def reload_page(self, *, store_as: str | None = None) -> None:
        """Load the current page again. A page that came from a form sends that form once more, as a browser does."""
        self._call("reload_page", locals())

    def right_press_element(self, element: Values, index: Number | None = None, *, store_as: str | None = None) -> None:
        """Click an element with the right button, for example to open the app's context menu."""
        self._call("right_press_element", locals())

    def run_loop(self, target: str, *count_or_pairs: Text, store_as: str | None = None) -> None:
        """Run a module a number of times, or once for each value of one or more variables."""
        self._call("run_loop", locals())

    def save_session(self, name: Text, *, store_as: str | None = None) -> None:
        """Keep the current user's cookies and storage under a name, in memory and for this run only."""
        self._call("save_session", locals())

    def scroll(self, direction: str, event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Scroll by most of a screenful. `down` reveals what is below."""
        self._call("scroll", locals())

    def scroll_from_element(self, element: Values, direction: str, scroll_length: Number, aoi_x: Number | None = None,
            aoi_y: Number | None = None, aoi_width: Number | None = None, aoi_height: Number | None = None,
            event_name: Text | None = None, index: Number | None = None, *, store_as: str | None = None) -> None:
        """Scroll the area that an element is in, by a number of pixels. `down` reveals what is below."""
        self._call("scroll_from_element", locals())

    def scroll_until_element_appears(self, element: Values, direction: str, timeout: Number,
            event_name: Text | None = None, *, store_as: str | None = None, within: Values | None = None) -> None:
        """Scroll until an element is on the screen, also in lists that load as they scroll."""
        self._call("scroll_until_element_appears", locals())

    def select_dropdown_option(self, element: Values, option: Text, timeout: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Choose an option by its text, or in a native list by its value."""
        self._call("select_dropdown_option", locals())

    def select_dropdown_options(self, element: Values, options: Values, *, store_as: str | None = None) -> None:
        """Leave exactly these options (`a|b`) chosen in a list that takes several."""
        self._call("select_dropdown_options", locals())

    def set_checkbox(self, element: Values, state: str, *, store_as: str | None = None) -> None:
        """Turn a checkbox or a switch on or off. It is pressed only if it must be, and has to reach that state."""
        self._call("set_checkbox", locals())

    def sleep(self, duration: Number, *, store_as: str | None = None) -> None:
        """Wait for a number of seconds. Actions and checks wait by themselves, so this is seldom needed."""
        self._call("sleep", locals())

    def start_appium_session(self, event_name: Text | None = None, *, store_as: str | None = None) -> str:
        """Open the configured app on a phone, and return the session's id."""
        return self._call("start_appium_session", locals())

    def swipe(self, coor_x: Number, coor_y: Number, direction: str | None = None, swipe_length: Number | None = None,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Swipe from a point, by a number of pixels."""
        self._call("swipe", locals())

    def swipe_by_percentage(self, percent_x: Number, percent_y: Number, direction: str | None = None,
            swipe_length: Number | None = None, event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Swipe with the start and the length in percent of the screen. The direction is as for Swipe."""
        self._call("swipe_by_percentage", locals())

    def swipe_from_element(self, element: Values, direction: str, swipe_length: Number, aoi_x: Number | None = None,
            aoi_y: Number | None = None, aoi_width: Number | None = None, aoi_height: Number | None = None,
            event_name: Text | None = None, index: Number | None = None, *, store_as: str | None = None) -> None:
        """Swipe from an element's centre, by a number of pixels. The direction is as for Swipe."""
        self._call("swipe_from_element", locals())

    def swipe_seekbar_to_right_android(self, element: Values, event_name: Text | None = None, *,
            store_as: str | None = None) -> None:
        """Drag an Android seek bar to its right end."""
        self._call("swipe_seekbar_to_right_android", locals())

    def swipe_until_element_appears(self, element: Values, direction: str, timeout: Number,
            event_name: Text | None = None, *, store_as: str | None = None) -> None:
        """Swipe until an element is on the screen. The direction is as for Swipe."""
        self._call("swipe_until_element_appears", locals())

    def switch_tab(self, tab: Text, *, store_as: str | None = None) -> None:
        """Make a tab the current one, by its number (the first is 1), its title, or a part of its title or URL."""
        self._call("switch_tab", locals())

    def switch_user(self, name: Text, *, store_as: str | None = None) -> None:
        """Go on as another user, who has cookies, storage and tabs of their own. Each test starts as `default`."""
        self._call("switch_user", locals())

    def upload_file(self, element: Values, file_path: str | Path, *, store_as: str | None = None) -> None:
        """Give a file to a file input, or to the button that opens the file chooser."""
        self._call("upload_file", locals())

    def validate_element(self, element: Values, timeout: Number | None = None, rule: str | None = None,
            event_name: Text | None = None, *, store_as: str | None = None, soft: bool | str | None = None) -> bool:
        """Wait until an element is in the page, as Assert Presence does."""
        return self._call("validate_element", locals())

    def validate_screen(self, elements: Values, timeout: Number | None = None, rule: str | None = None,
            event_name: Text | None = None, *, store_as: str | None = None, soft: bool | str | None = None) -> bool:
        """Return whether any or all of the elements (`a|b`) appear. It never fails, so keep the answer with
        `store_as`."""
        return self._call("validate_screen", locals())
