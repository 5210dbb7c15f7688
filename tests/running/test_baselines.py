"""Writing baselines, and where the pictures and downloads of a run end up."""

import json
import subprocess
import sys
import zipfile

from PIL import Image, PngImagePlugin
from rig.files import FileServer
from rig.server import Server
from rig.site import MEETING

LOGO = "<div id=logo style='width:120px;height:60px;background:{}'></div>"
SECRET = "wild-orchid-77"
FOLDER = "baselines/playwright-chromium-linux-1280x800"


def errors(project):
    return {name: " ".join(map(str, (test["error"] or {}).values())) for name, test in project.tests.items()}


def test_a_baseline_from_its_absence_to_a_failure_in_a_merged_report(project, site):
    opening = f"Launch App | {site.show(LOGO.format('teal'))}"
    project.write_tests({"Logo": [opening, "Assert Screenshot | logo | css=#logo | timeout=0"]})
    assert "--update-baselines" in project.execute(exits=1).printed
    assert not (project.folder / "baselines").exists()

    printed = project.execute("--update-baselines").printed
    assert f"wrote the baseline {FOLDER}/logo.png" in printed
    assert "1 passed, 1 baseline written" in printed
    assert "written and not compared" in (project.output / "report.html").read_text()
    assert "baseline written" in (project.output / "junit_output.xml").read_text()
    file = project.folder / FOLDER / "logo.png"
    written_at = file.stat().st_mtime_ns
    assert "1 passed in" in project.execute("--update-baselines").printed
    assert file.stat().st_mtime_ns == written_at

    site.show(LOGO.format("orange"))
    project.execute("--shard", "1/1", "--output", "../shard", exits=1)
    project.optics("report", "merge", "../shard", exits=1)
    kept = project.tests["Logo"]["steps"][-1]["comparison"]
    pictures = [kept[kind] for kind in ("baseline", "actual", "difference")]
    colours = [Image.open(project.output / name).getpixel((9, 9)) for name in pictures]
    assert colours == [(0, 128, 128), (255, 165, 0), (230, 0, 122)]
    assert (project.output / "report.html").read_text().count("data:image/png") == 3
    project.optics("report", "pack", "--output", "../pack.zip")
    assert set(pictures) < set(zipfile.ZipFile(project.folder.parent / "pack.zip").namelist())


def test_what_an_update_with_workers_writes_and_refuses(project, site):
    def picture(page, cells, first=()):
        address = site.show(page, f"/{len(site.pages)}")
        return [f"Launch App | {address}", *first, f"Assert Screenshot | {cells} | timeout=0"]

    late_logo = f'<p>Shop</p><img src=/logo.svg?delay=1 onerror="this.outerHTML = `{LOGO.format("teal")}`">'
    tests = {
        "Teal": picture(LOGO.format("teal"), "shared", MEETING),
        "Orange": picture(LOGO.format("orange"), "shared", MEETING),
        "Path": picture(f"<p id=key style='width:200px'>{SECRET}</p><p>Shop</p>", "../../CON"),
        "Secret name": picture("", "${key}"),
        "All masked": picture("<main><h1>Shop</h1></main>", "all | mask=css=main"),
        "Never still": picture("<p id=p></p><script>setInterval(() => p.append('x '), 30)</script>", "moving"),
        "Late": picture("", "late | mask=Clock", [["Execute Script", f"document.body.innerHTML = {late_logo!r}; 0"]]),
        "Newer": picture("<p>Shop</p>", "newer"),
    }
    project.write_tests(tests, key=f"@:{SECRET}")
    project.write(".env", f"SHOP_PASSWORD={SECRET}\n")
    notes = PngImagePlugin.PngInfo()
    notes.add_text("optics", json.dumps({"format": 2}))
    Image.new("RGB", (9, 9)).save(project.write(f"{FOLDER}/newer.png", b""), pnginfo=notes)

    printed = project.execute("--update-baselines", "--workers", 2, exits=1).printed
    failed = errors(project)
    assert "already taken a different picture" in failed["Teal"] + failed["Orange"]
    assert "" in (failed["Teal"], failed["Orange"])
    assert "holds a secret" in failed["Secret name"]
    assert "leave nothing" in failed["All masked"]
    assert "still changing" in failed["Never still"]
    assert "newer Optics" in failed["Newer"]
    assert "the mask 'Clock' finds nothing" in printed
    written = {path.name.partition("-")[0]: Image.open(path) for path in (project.folder / FOLDER).iterdir()}
    assert written.keys() == {"shared.png", "con", "late.png", "newer.png"}
    assert len(written["con"].crop((8, 16, 208, 34)).getcolors()) == 1
    assert written["late.png"].getpixel((50, 80)) == (0, 128, 128)


def test_a_download_is_masked_left_out_of_the_pack_and_cleared(project, site):
    with FileServer() as files:
        page = site.show(f"<a href='{files.url}/modules.csv?text=module_name,module_step%0AKey,{SECRET}'>Export</a>")
        steps = [f"Launch App | {page}", "Download File | Export | store_as=file", "Assert File | ${file} | ${key}"]
        project.write_tests({"Export": steps}, key=f"@:{SECRET}")
        project.execute("--output", "out")
        assert files.requests == ["GET /modules.csv"]
    (file,) = project.folder.glob("out/downloads/*/modules.csv")
    assert file.read_text() == "module_name,module_step\nKey,****"
    project.optics("report", "pack", "out", "--output", "../pack.zip")
    assert not [name for name in zipfile.ZipFile(project.folder.parent / "pack.zip").namelist() if "download" in name]
    # Neither the download nor a baseline is taken for a file of the suite.
    project.write(f"{FOLDER}/logo.png", b"")
    assert "Warning" not in project.optics("dry_run").printed
    project.write_tests({"Image": ["Press Element | logo.png"]})
    assert "no image template 'logo.png'" in project.optics("dry_run", exits=2).printed
    own = project.write("out/downloads/mine/notes.txt", "Mine")
    project.execute("--output", "out", "--include", "none", exits=None)
    assert list((project.folder / "out/downloads").iterdir()) == [own.parent]


def test_pytest_writes_a_baseline_and_a_client_only_reads_it_and_its_own_downloads(project, site):
    with FileServer() as files:
        page = site.show(f"{LOGO.format('teal')}<a href={files.url}/ledger.csv>Export</a>")
        test = f"def test_logo(optics):\n    optics.launch_app('{page}')\n    optics.assert_screenshot('logo', '#logo')"
        project.write("test_logo.py", test)
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--optics-update-baselines"]
        printed = subprocess.run(command, cwd=project.folder, env=project.env, capture_output=True, text=True).stdout
        assert f"wrote the baseline {FOLDER}/logo.png" in printed
        outside = project.write("../outside.png", (project.folder / FOLDER / "logo.png").read_bytes())
        (project.folder / FOLDER / "linked.png").symlink_to(outside)

        with Server(project, "serve") as server, server.session() as session:
            session.run("Launch App", page)
            session.run("Assert Screenshot", "logo", "#logo")
            assert "has no baseline" in session.attempt("Assert Screenshot", "linked", "#logo").text
            path = session.run("Download File", "Export")["result"]
            assert path.startswith("downloads/")
            assert session.run("Read Data", "n", path, "item == 'Kettle';select=count")["result"] == "42"
            session.run("Assert File", path, "Kettle,42")
            assert "is not served" in session.attempt("Assert File", f"{path}/../../../config.yaml").text
    assert not (project.output / "downloads").exists()


def test_each_configuration_and_density_has_its_own_baseline(project, site):
    project.configure(configurations={"phone": {"device": "Pixel 7"}})
    page = site.show(
        f"<meta name=viewport content='width=device-width'><div style=height:2000px></div>{LOGO.format('teal')}"
    )
    project.write_tests({"Logo": [f"Launch App | {page}", "Assert Screenshot | logo | css=#logo"]})
    project.execute("--update-baselines")
    (file,) = project.folder.glob("baselines/phone-playwright-chromium-linux-*@2.6*x/logo.png")
    picture = Image.open(file)
    assert picture.size == (315, 158)
    assert picture.crop((2, 2, 313, 156)).getcolors() == [(311 * 154, (0, 128, 128))]
