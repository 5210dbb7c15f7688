"""Which traces and videos a run keeps, what they show, and what becomes of their files."""

import signal
import subprocess
import time
import zipfile
from itertools import groupby

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect
from rig.django_site import DjangoSite
from rig.plugins import install_plugin, with_folder
from rig.processes import wait_for
from rig.project import Project
from rig.site import Site
from rig.traces import Trace, viewer_of

from optics import Optics
from optics.traces.ffmpeg import find_ffmpeg

PARTS = """<body style="background: #f00"><a href=/blue target=_blank>More</a><iframe src=/blue></iframe>
<x-card></x-card><label>Name <input></label><style></style><script>
document.styleSheets[0].insertRule('a { color: rgb(1, 2, 3) }');
const [root, sheet] = [document.querySelector('x-card').attachShadow({mode: 'open'}), new CSSStyleSheet()];
sheet.replaceSync('b { color: rgb(4, 5, 6) }');
root.adoptedStyleSheets = [sheet];
root.innerHTML = '<b>In the shade</b>';
</script>"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, slow):
    """One run of several tests, in a browser that lives across them."""
    site = Site()
    project = Project(tmp_path_factory.mktemp("recorded") / "project")
    project.configure(trace="always", video="failures", wait=5, capabilities={"navigation_timeout_ms": 2500})
    site.show("<body style='background: #00f'><p>Blue</p>", "/blue")
    with DjangoSite() as django:
        tests = {
            "Suite Setup": [f"Launch App | {django.url}/admin/"],
            "Sign in": [
                "Execute Module | Log in",
                "Assert Absence | Site administration",
                f"Launch App | {site.show(PARTS)}",
                "Enter Text | Name | Ada",
                "Assert Presence | Site administration | 0.2",
            ],
            "Tabs": ["Sleep | 0.3", "Press Element | More", "Assert Absence | Blue | 0.3"],
            "Reopened": ["Close and Terminate App", f"Launch App | {site.url}/blue"],
            "Slow": [f"Execute Script | location = '{site.url}/blue?delay=4'; 0", "Assert Presence | Blue"],
        }
        log_in = ["Enter Text | Username | admin", "Enter Text | Password | wrong-horse", "Press Element | Log in"]
        project.write_tests(tests, {"Log in": log_in})
        project.execute(exits=1)
    site.stop()
    return project


def trace_of(project, test):
    return Trace(project.output / project.tests[test]["trace"])


def test_each_case_has_its_own_steps_and_requests(run):
    assert run.results["warnings"] == []
    [setup] = run.results["hooks"]
    assert [title.split(" | ")[0] for title in Trace(run.output / setup["trace"]).titles] == ["Launch App"]
    reopened = trace_of(run, "Reopened")
    assert [address.rpartition("/")[2] for address in reopened.addresses_shown] == ["blue"]
    assert "/admin/" not in reopened.text
    assert {name for name, test in run.tests.items() if test["video"]} == {"Sign in", "Tabs", "Slow"}


def test_tracing_gives_a_slow_app_no_more_time(run):
    assert "did not answer within 2.5 s" in run.tests["Slow"]["error"]["message"]


def test_the_viewer_shows_the_steps_and_their_pages(run):
    with viewer_of(run.output / run.tests["Sign in"]["trace"]) as viewer:
        page = viewer.frame_locator("iframe.snapshot-visible")
        viewer.get_by_role("treeitem", name="Assert Absence").click()
        expect(page.get_by_text("Please enter the correct username")).to_be_visible(timeout=30_000)
        viewer.get_by_role("tab", name="Errors").click()
        expect(viewer.get_by_text("'Site administration' is missing")).to_be_visible()
        expect(viewer.get_by_text("modules.csv:7")).to_be_visible()

        viewer.get_by_role("treeitem", name="Execute Module | Log in").locator(".codicon-chevron-right").click()
        viewer.get_by_text("Enter Text | Password | ****").click()
        viewer.get_by_role("tab", name="After").click()
        expect(page.get_by_label("Password")).to_have_value("****")
        expect(page.get_by_label("Username")).to_have_value("admin")
        # The suite's setup loaded this style sheet, before the test began.
        expect(page.locator("#header")).to_have_css("background-color", "rgb(65, 118, 144)")

        viewer.get_by_text("Enter Text | Name | Ada").click()
        expect(page.get_by_label("Name")).to_have_value("Ada")
        expect(page.get_by_text("More")).to_have_css("color", "rgb(1, 2, 3)")
        expect(page.get_by_text("In the shade")).to_have_css("color", "rgb(4, 5, 6)")
        expect(page.frame_locator("iframe").get_by_text("Blue")).to_be_visible()


def test_a_video_follows_the_current_tab(run, tmp_path):
    video = run.output / run.tests["Tabs"]["video"]
    subprocess.run([find_ffmpeg(), "-loglevel", "error", "-i", video, tmp_path / "%03d.png"], check=True)
    pixels = [Image.open(path).getpixel((900, 600)) for path in sorted(tmp_path.glob("*.png"))]
    colours = ["red" if red > 200 else "blue" for red, green, _ in pixels if green < 50]
    assert [colour for colour, _ in groupby(colours)] == ["red", "blue"]


def test_a_pack_has_the_traces_and_no_video(run, tmp_path):
    run.optics("report", "pack", "--output", tmp_path / "pack.zip")
    with zipfile.ZipFile(tmp_path / "pack.zip") as pack:
        assert run.tests["Tabs"]["trace"] in pack.namelist()
        assert run.tests["Tabs"]["video"] not in pack.namelist()


def test_the_next_run_clears_them_and_no_file_of_the_user(run, project):
    for name, data in run.files("execution_output").items():
        # A CI server may drop the hidden list of files.
        if "/." not in name:
            project.write(name, data)
    project.write("execution_output/traces/mine.zip", "mine")
    project.execute(exits=3)
    assert list(project.files("execution_output/traces", "execution_output/videos")) == [
        "execution_output/traces/mine.zip"
    ]


def test_a_crash_and_a_signal_leave_their_traces(project, site):
    project.configure(trace="failures", video="failures", isolation="test", wait=120)
    waiting = ["Assert Presence | Shop", "Sleep | 0.5", "Execute Script | tell(1)", "Assert Absence | Shop | 120"]
    tests = {"Suite Setup": [f"Launch App | {site.show('<p>Shop</p>')}"], "Crash": waiting, "Stopped": waiting}
    project.write_tests(tests)
    with project.start("execute") as process:
        wait_for(lambda: site.events)
        (node,) = psutil.Process(process.pid).children()
        for browser in node.children():
            browser.kill()
        wait_for(lambda: len(site.events) == 2)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=100)
    assert [hook["trace"] for hook in project.results["hooks"]] == [None, None]
    assert "crashed" in trace_of(project, "Crash").errors[0]
    assert "was stopped" in trace_of(project, "Stopped").errors[0]
    assert site.url + "/" in trace_of(project, "Stopped").addresses_shown
    assert (project.output / project.tests["Stopped"]["video"]).stat().st_size


def test_the_python_api_keeps_a_trace_and_survives_a_fault_in_one(project, site, monkeypatch):
    project.configure(trace="always")
    with Optics(project.folder) as optics:
        optics.begin_test()
        optics.launch_app(site.show("<p>Shop</p>"))
        optics.end_test(passed=True)
        [path] = optics.recordings
        assert Trace(path).titles == [f"Launch App | app_identifier={site.url}/"]

        monkeypatch.setattr("optics.traces.masking.TraceMasker.text", lambda _, text: int(text))
        optics.begin_test()
        optics.assert_presence("Shop")
        optics.end_test(passed=True)
        assert optics.recordings == []
    assert list(path.parent.iterdir()) == [path]


def test_without_ffmpeg_the_doctor_and_a_run_name_the_fix(project, site, tmp_path):
    project.configure(video="always")
    project.write_tests({"Open": [f"Launch App | {site.show('')}"]})
    hiding = project.write("../hiding/imageio_ffmpeg.py", "raise ImportError").parent
    (hiding / "ffmpeg").write_text("#!/bin/sh\necho it has no encoders")
    (hiding / "ffmpeg").chmod(0o755)
    project.env["PYTHONPATH"] = with_folder(project.env, hiding)
    project.env |= {"PATH": f"{hiding}:{project.env['PATH']}", "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    assert "optics setup --install video" in project.optics("doctor").printed
    assert project.execute().printed.count("optics setup --install video") == 1
    assert project.tests["Open"]["video"] is None


PLAIN_DRIVER = """from optics.drivers.protocol import Driver


class Plain(Driver):
    def start(self): pass
    def stop(self): pass
    has_app = False


Plain.__abstractmethods__ = frozenset()
"""


def test_a_driver_that_cannot_record_gets_one_warning(project):
    install_plugin(project, "optics.drivers", "plain", "Plain", PLAIN_DRIVER)
    project.configure(driver_sources=[{"plain": {}}], trace="always", video="failures")
    project.write_tests({"One": ["Sleep | 0"], "Two": ["Sleep | 0"]})
    project.execute()
    assert project.results["warnings"] == ["No trace or video is kept, because the plain driver cannot record."]


def test_an_action_has_the_page_with_its_element_marked(run):
    snapshots = [event["snapshot"] for event in trace_of(run, "Tabs").of_type("frame-snapshot")]
    [marked] = [each for each in snapshots if "__playwright_target__" in str(each["html"])]
    assert marked["snapshotName"] == "input@step2"
