"""Locust's web interface, which was rewritten from jQuery to React in version 2."""

from benchmarks.upgrades.model import Command, Defect, Pair, Release, Site, Test
from benchmarks.upgrades.steps import Step, assert_text, enter, press, read, see


def start(site: Site) -> Command:
    listening = ["--web-host", "127.0.0.1", "--web-port", site.port]
    defaults = ["--users", 2, "--spawn-rate", 50]
    return Command([site.python, "-B", "-m", "locust", "-f", site.source / "locustfile.py", *listening, *defaults])


def tab(name: str) -> Step:
    return press(f".tabs a:text-is('{name}')", f"role=tab[name='{name}']")


def cell(name: str, column: int) -> str:
    return f"tr:has-text('{name}') > td:nth-child({column})"


def figure(name: str) -> str:
    return f"header p:text-is('{name}') + *"


USERS = ("#user_count", "[name=userCount]")
RATE = ("#spawn_rate", "[name=spawnRate]")
HOST = ("#host", "[name=host]")
USER_COUNT = ("#userCount", figure("Users"))
START = press("button[type=submit]")
STOP = press(".stop-button", "role=button[name='Stop']")
# The figures come with the next poll, and Get Text does not wait for them.
FIGURES_SHOWN = (see("running"), see("/basket"))
TESTS = [
    Test(
        "Start a swarm",
        "/",
        [
            enter(*USERS, text="7"),
            enter(*RATE, text="40"),
            enter(*HOST, text="http://staging.shop.test"),
            START,
            *FIGURES_SHOWN,
            read(*USER_COUNT, equals="7"),
            see("http://staging.shop.test"),
        ],
    ),
    Test(
        "Read the statistics",
        "/",
        [
            enter(*USERS, text="13"),
            START,
            *FIGURES_SHOWN,
            read(cell("/catalogue", 3), equals="52"),
            read(cell("/basket", 10), cell("/basket", 11), equals="812"),
            assert_text(cell("Aggregated", 3), equals="117"),
        ],
    ),
    Test(
        "Read the failures",
        "/",
        [
            START,
            *FIGURES_SHOWN,
            read(".box_fail .value", figure("Failures"), equals="22%"),
            tab("Failures"),
            read(cell("card declined", 3), equals="/checkout"),
            see("card declined"),
        ],
    ),
    Test(
        "Read the exceptions",
        "/",
        [
            enter(*USERS, text="11"),
            START,
            *FIGURES_SHOWN,
            read(*USER_COUNT, equals="11"),
            tab("Exceptions"),
            see("no voucher for this basket"),
        ],
    ),
    Test(
        "Add users to a running swarm",
        "/",
        [
            START,
            press("#edit-test", "role=button[name='Edit']"),
            enter("#new_user_count", USERS[1], text="19"),
            enter("#new_spawn_rate", RATE[1], text="60"),
            press("button[type=submit]"),
            see("171"),
        ],
    ),
    Test(
        "Stop and start again",
        "/",
        [
            START,
            STOP,
            press("#new-test", "role=button[name='New']"),
            enter(*USERS, text="21"),
            enter(*HOST, text="http://canary.shop.test"),
            START,
            see("http://canary.shop.test"),
        ],
    ),
    Test(
        "Stop and find the downloads",
        "/",
        [
            START,
            tab("Charts"),
            STOP,
            tab("Download Data"),
            read("a:has-text('failures CSV')", equals="Download failures CSV"),
            see("stopped"),
        ],
    ),
]

# Stop gives way to a button that starts a larger swarm.
_BOOST = """plant.each('header button', 'Stop', (stop) => {
    stop.firstChild.data = 'Boost';
    stop.addEventListener('click', (event) => {
        event.stopPropagation();
        fetch('/swarm', { method: 'POST', body: new URLSearchParams({ user_count: 50, spawn_rate: 50 }) });
    });
})"""
_HIDE = "plant.each({!r}, {!r}, (element) => (element.style.display = 'none'))"
DEFECTS = [
    Defect("row gone", "Read the statistics", 5, script=_HIDE.format("tbody tr", "/catalogue")),
    Defect("removed", "Read the exceptions", 6, script=_HIDE.format("[role=tab]", "Exceptions")),
    Defect("replaced", "Stop and find the downloads", 3, script=_BOOST),
    Defect("dead", "Add users to a running swarm", 5, script="plant.deaden('button', 'Update')"),
]

# Flask 1 sets no upper bounds, and does not run on the later releases of these.
_FLASK_1 = ["jinja2==2.11.3", "markupsafe==2.0.1", "itsdangerous==1.1.0", "werkzeug==1.0.1"]
PAIR = Pair(
    title="Locust 1 to 2",
    old=Release(pip=["locust==1.6.0", *_FLASK_1]),
    new=Release(pip=["locust==2.43.4"]),
    start=start,
    tests=TESTS,
    defects=DEFECTS,
)
