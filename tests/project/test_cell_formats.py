import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optics.project.excel.dates import NoSuchDate
from optics.project.excel.formats import BUILT_IN, CellFormat

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
PHONE = "[<=9999999]###-####;(###) ###-####"
SCALED = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'
LEAP_MORNING = 45351.3541666666  # A little before 8:30 on 29 February 2024.
SHOWN = {
    "General": {0.1 + 0.2: "0.3", 1e-5: "0.00001", 1.5e-12: "1.5E-12", -1234.5: "-1234.5", 1e15: "1000000000000000"},
    "@": {1.5: "1.5"},
    "00000": {1234: "01234", 123456: "123456", 0: "00000"},
    "0.00": {1.005: "1.01", 2.675: "2.68", -0.001: "0.00", -2.5: "-2.50"},
    "0": {2.5: "3", -2.5: "-3"},
    "#.0#": {0.5: ".5", 1.255: "1.26"},
    ".00": {12.5: "12.50"},
    "#,##0": {999.5: "1,000", 1234567: "1,234,567", 0: "0"},
    "0.0%": {0.07: "7.0%", 1.23456: "123.5%"},
    '0 "%"': {7: "7 %"},
    "$#,##0.00": {-1234.5: "-$1,234.50"},
    "#,##0.00\\ [$€-407]": {1234.5: "1,234.50 €"},
    '0.0;[Red](0.0);"none"': {1: "1.0", -1: "(1.0)", 0: "none"},
    "0;;": {-1: "", 0: ""},
    ACCOUNTING: {1234.5: "$1,234.50", -3: "$(3.00)", 0: "$-"},
    "0.00E+00": {12345: "1.23E+04", 9.999: "1.00E+01", 0.00012: "1.20E-04", 0: "0.00E+00"},
    "##0.0E+0": {12345: "12.3E+3", 999.99: "1.0E+3"},
    "# ??/??": {1.5: "1 1/2", 0.333: "1/3", 2: "2", -0.25: "-1/4", 0: "0"},
    "?/8": {1.5: "12/8"},
    "00000-0000": {12345678: "01234-5678"},
    PHONE: {5551234: "555-1234", 2125551234: "(212) 555-1234"},
    SCALED: {2500000: "2.5M", 1250: "1.3K", -5: "-5"},
    '"ID-"0000': {7: "ID-0007"},
    'General" kg"': {1.5: "1.5 kg"},
    "dd/mm/yyyy": {46085: "04/03/2026", 1: "01/01/1900", 60: "29/02/1900", 61: "01/03/1900"},
    "m/d/yy h:mm": {LEAP_MORNING: "2/29/24 8:30"},
    "[$-409]dddd, mmmm d, yyyy;@": {LEAP_MORNING: "Thursday, February 29, 2024"},
    "[$-407]dd.mm.yyyy": {46085: "04.03.2026"},
    "ddd d-mmm": {46085: "Wed 4-Mar"},
    "h:mm:ss AM/PM": {0: "12:00:00 AM", 0.5: "12:00:00 PM", 0.75: "6:00:00 PM"},
    "mm:ss.00": {61.256 / 86400: "01:01.26"},
    "[h]:mm": {1.5208333333333333: "36:30", -0.0625: "-1:30"},
    'yyyy-mm-dd"T"hh:mm:ss': {46085.999999: "2026-03-05T00:00:00"},
}
REGIONAL = {
    BUILT_IN[14]: "2024-02-29",
    BUILT_IN[22]: "2024-02-29 08:30",
    "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy": "2024-02-29",
    "[$-F400]h:mm:ss\\ AM/PM": "08:30:00",
    "[$-407]d. mmmm yyyy": "2024-02-29",
    '[$-411]ggge"年"m"月"d"日"': "2024-02-29",
    "[$-1060401]dd/mm/yyyy": "2024-02-29",
    "[$-th-TH,107]d/m/yyyy": "2024-02-29",
}


@pytest.mark.parametrize("code", SHOWN)
def test_a_number_shows_in_its_format(code):
    cell_format = CellFormat(code)
    assert {number: cell_format.number(number).strip() for number in SHOWN[code]} == SHOWN[code]
    assert not cell_format.is_regional


@pytest.mark.parametrize("code", REGIONAL)
def test_a_date_that_depends_on_the_region_is_year_first(code):
    cell_format = CellFormat(code)
    assert (cell_format.number(LEAP_MORNING), cell_format.is_regional) == (REGIONAL[code], True)


def test_dates_may_count_from_1904():
    assert CellFormat("yyyy-mm-dd", from_1904=True).number(0) == "1904-01-01"


@pytest.mark.parametrize("number", [-1, 3e6])
def test_a_number_outside_the_calendar_is_no_date(number):
    with pytest.raises(NoSuchDate):
        CellFormat("yyyy-mm-dd").number(number)


@pytest.mark.parametrize(("code", "shown"), [("00000", "ab"), ('"ID-"@', "ID-ab"), (";;;", ""), ("0;0;0;@!", "ab!")])
def test_text_shows_in_its_own_section(code, shown):
    assert CellFormat(code).text("ab") == shown


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*'0#?.,%/@;"\\_*ymdhs8 ', "E+", "[h]", "[<5]", "AM/PM", "General"]), max_size=12),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_format_gives_text_or_no_date(pieces, number):
    try:
        shown = CellFormat("".join(pieces)).number(number)
    except NoSuchDate:
        shown = "####"
    assert len(shown) < 5000
