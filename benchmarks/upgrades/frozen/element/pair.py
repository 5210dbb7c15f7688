"""A van hire desk on Element UI 2, and on Element Plus.

Changed beyond the port: Add van becomes New van and moves to the heading; Search and a row's More become icons;
Complete check-in becomes Confirm return, with a new path; Late fee per hour becomes Hourly late charge.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import assert_text, checkbox, enter, press, radio, read, see, select


def row(text: str, part: str) -> str:
    return f".el-table__row:has-text('{text}') >> {part}"


def field(label: str, part: str = "input") -> str:
    return f".el-form-item:has(> .el-form-item__label:text-is('{label}')) >> {part}"


def button(name: str) -> str:
    return f"button:has(span:text-is('{name}'))"


def section(name: str) -> str:
    return f".el-menu-item:text-is('{name}')"


SAVE = press(button("Save"))
TESTS = [
    Test(
        "Add a van",
        "/",
        [
            press(button("Add van"), button("New van")),
            enter(field("Plate"), text="KX24 ZRT"),
            enter(field("Model"), text="Maxus Deliver"),
            select(field("Depot", ".el-select"), option="Leeds"),
            radio(".el-radio:has-text('Electric')"),
            SAVE,
            see("KX24 ZRT saved: Maxus Deliver, Leeds, Electric, £50 a day"),
        ],
    ),
    Test(
        "Reprice a van",
        "/",
        [
            press(row("SN22 BWE", "button:not(.el-button--danger)")),
            enter(field("Daily rate"), text="71"),
            checkbox(".el-checkbox:has-text('Tow bar')"),
            SAVE,
            read(row("SN22 BWE", "td:nth-child(5)"), equals="£71"),
            see("SN22 BWE saved: Ford Transit, York, Petrol, £71 a day, Tow bar"),
        ],
    ),
    Test(
        "Delete a van",
        "/",
        [
            press(".el-pagination .btn-next"),
            read(row("CE20 JUV", "td:nth-child(3)"), equals="Citroen Berlingo"),
            press(row("CE20 JUV", ".el-button--danger")),
            press(".el-message-box .el-button--primary"),
            see("CE20 JUV deleted"),
        ],
    ),
    Test(
        "Find a van and take it off the road",
        "/",
        [
            enter("[placeholder='Plate or model']", text="sprinter"),
            select(".el-form--inline .el-select", option="Leeds"),
            press(".el-form--inline .el-button--primary"),
            checkbox(row("NK71 GSY", ".el-switch")),
            see("NK71 GSY is off the road"),
        ],
    ),
    Test(
        "Book a wash",
        "/",
        [
            checkbox(row("MA70 PXR", ".el-checkbox")),
            checkbox(row("LR19 TTC", ".el-checkbox")),
            read(row("LR19 TTC", "td:nth-child(4)"), equals="Hull"),
            press(button("Book wash")),
            see("Wash booked for MA70 PXR and LR19 TTC"),
        ],
    ),
    Test(
        "Check a van in",
        "/",
        [
            press(section("Hires")),
            press(row("H-3102", ".el-dropdown button")),
            press(".el-dropdown-menu__item:text-is('Check in')"),
            enter(field("Mileage"), text="48210"),
            select(field("Fuel level", ".el-select"), option="Half tank"),
            checkbox(".el-checkbox:has-text('Damage found')"),
            press(button("Complete check-in"), button("Confirm return")),
            see("H-3102 is back at 48210 miles, Half tank, damaged"),
        ],
    ),
    Test(
        "Invoice a returned hire",
        "/",
        [
            press(section("Hires")),
            press("role=tab[name='Returned']"),
            press(row("H-3090", button("Details"))),
            read(".el-descriptions tr:has-text('Total') > :last-child", equals="£232"),
            press(button("Send invoice")),
            assert_text(".el-alert__title", equals="Invoice for H-3090 sent to Humber Florists"),
        ],
    ),
    Test(
        "Change the fees",
        "/",
        [
            press(section("Settings")),
            press("role=tab[name='Fees']"),
            enter(field("Deposit"), text="200"),
            enter(field("Late fee per hour"), field("Hourly late charge"), text="15"),
            checkbox(field("Weekend rate", ".el-switch")),
            radio(".el-radio-button:has-text('Weekly')"),
            press(button("Save settings")),
            see("Deposit £200, late fee £15, Weekly, weekend rate on"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Reprice a van", 1, prepare=lambda site: site.call("DELETE", "/api/vans/3")),
    Defect("removed", "Book a wash", 4, script="plant.remove('.bar button', 'Book wash')"),
    Defect(
        "wrong value",
        "Invoice a returned hire",
        4,
        prepare=lambda site: site.call("PUT", "/api/hires/5", {"total": 322}),
    ),
    Defect("dead", "Check a van in", 7, script="plant.deaden('button', 'Confirm return')"),
]

PAIR = Pair(
    title="Element UI 2 to Element Plus",
    old=Release(npm=[ESBUILD, "element-ui@2.15.14", "vue@2.7.16"]),
    new=Release(npm=[ESBUILD, "element-plus@2.14.9", "@element-plus/icons-vue@2.3.2", "vue@3.5.48"]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
