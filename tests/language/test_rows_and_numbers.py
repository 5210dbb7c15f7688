"""Variables that hold several rows of data, numbers that can be read in two ways, and chains of variables."""

import pytest
from rig.scenes import Scene, Stage

from optics.errors import OpticsError
from optics.project.model import ElementValue
from optics.secrets import Secrets
from optics.variables import Variables

PAGE = "<p id=state>paid</p><p>Ana</p><p>Ben</p>"
FILES = {
    "orders.csv": "id,state,was,name\n1,paid,paid,Ana\n2,paid,open,Ben\n3,failed,failed,Cy\n",
    "german.csv": "id;price;label;mixed\n1;1.250;1.250 €;1,250\n2;980;980 €;12,50\n",
    "points.csv": "id;weight\n1;1.250\n2;0.5\n",
    "commas.csv": 'id,weight,total\n1,1.250,"1,250"\n',
    "tabs.tsv": "id\tprice\n1\t1.250\n2\t12,50\n",
    "russian.csv": "id,word\n1,Ошибка\n".encode("windows-1251"),
    "api.yaml": """api: {collections: {shop: {base_url: "${site}", apis: {orders: {endpoint: /orders,
      expected_result: {extract: {states: "$[*].state", kinds: "$[*].kind"}}}}}}}""",
}
ORDERS = '[{"state": "paid", "kind": "web"}, {"state": "failed", "kind": "web"}]'


def read(name, query, file="orders.csv"):
    return f"Read Data | ${{{name}}} | {file} | {query}"


def scene(*steps, fails=None):
    return Scene(PAGE, list(steps), fails=fails)


def ids(file, condition, expected="1", fails=None):
    return scene(read("id", f"{condition};select=id", file), f"Assert Equality | ${{id}} | {expected}", fails=fails)


STATES, PAID, NAMES = read("rows", "select=state"), read("rows", "id < 3;select=state"), read("rows", "select=name")
PRICE = read("price", "id == 1;select=price", "german.csv")
ONE_VALUE = "'${rows}' holds 3 rows of data, and one value is needed"
AMBIGUOUS = "'1.250' is ambiguous as a number: it may be 1250 or 1.25"
SCENES = {
    "every row is equal": scene(PAID, "Assert Equality | ${rows} | paid"),
    "one row differs": scene(STATES, "Assert Equality | ${rows} | paid", fails="row 3 of 3: expected 'paid'"),
    "rows on the right": scene(STATES, "Assert Equality | failed | ${rows}", fails="1 more row: 2"),
    "rows against fallbacks": scene(STATES, "Assert Equality | ${rows} | ${either}"),
    "fallbacks alone": scene("Assert Equality | failed | ${either}"),
    "rows through an element": scene(STATES, "Assert Equality | ${alias} | paid", fails="row 3 of 3"),
    "rows among fallbacks": scene(STATES, "Assert Equality | ${rows_or_other} | paid", fails=ONE_VALUE),
    "rows inside a text": scene(STATES, "Assert Equality | is ${rows} | is paid", fails=ONE_VALUE),
    "row by row": scene(STATES, "Assert Equality | ${rows} | ${alias}"),
    "rows that differ": scene(STATES, read("was", "select=was"), "Assert Equality | ${rows} | ${was}", fails="row 2"),
    "more rows": scene(
        PAID, read("all", "select=state"), "Assert Equality | ${all} | ${rows}", fails="numbers of rows"
    ),
    "rows after a loop over them": scene(
        STATES, "Run Loop | Nothing | ${rows} | ${rows}", "Assert Equality | ${rows} | paid", fails="row 3 of 3"
    ),
    "a list from an API": scene("Invoke API | shop.orders", "Assert Equality | ${states} | paid", fails="row 2 of 2"),
    "an equal list from an API": scene("Invoke API | shop.orders", "Assert Equality | ${kinds} | web"),
    "Assert Text": scene(STATES, "Assert Text | #state | ${rows} | 0", fails=ONE_VALUE),
    "Assert Text with like rows": scene(PAID, "Assert Text | #state | ${rows} | 0"),
    "Assert Url": scene(STATES, "Assert Url | ${rows} | 0", fails=ONE_VALUE),
    "Evaluate": scene(STATES, "Evaluate | ${ok} | ${rows} == 'paid'", fails=ONE_VALUE),
    "Condition": scene(STATES, "Condition | '${rows}' == 'paid' | Nothing", fails=ONE_VALUE),
    "a filter": scene(STATES, read("id", "was == ${rows}"), fails=ONE_VALUE),
    "every row is present": scene(read("rows", "id < 3;select=name"), "Assert Presence | ${rows} | 0"),
    "one row is not present": scene(NAMES, "Assert Presence | ${rows} | 0", fails="Cy"),
    "any row when asked for": scene(NAMES, "Assert Presence | ${rows} | 0 | any"),
    "one row is not absent": scene(NAMES, "Assert Absence | Dee|${rows} | 0", fails="Ana"),
    "a dot among semicolons": ids("german.csv", "price > 1000", fails=f"data row 1 of 'german.csv', {AMBIGUOUS}"),
    "equal by one reading": ids("german.csv", "price != 1250", fails=AMBIGUOUS),
    "equal by no reading": ids("german.csv", "price == 980", "2"),
    "equal as text": ids("german.csv", "price == '1.250'"),
    "without its currency": ids("german.csv", "label.replace(' €', '') < 5", fails=AMBIGUOUS),
    "with its decimal mark": ids("german.csv", "number(price, ',') > 1000 and number(mixed, ',') == 1.25"),
    "without its dots": ids("german.csv", "price.replace('.', '') == 1250"),
    "a decimal comma": ids("german.csv", "mixed == 12.5", fails="number(x, ',')"),
    "a comma before three digits": ids("commas.csv", "total == 1250", fails="it may be 1.25 or 1250"),
    "a dot among commas": ids("commas.csv", "weight == 1.25"),
    "a column of decimal points": ids("points.csv", "weight == 1.25"),
    "a column of decimal commas": ids("tabs.tsv", "price > 1", fails=AMBIGUOUS),
    "in a later step": scene(
        PRICE, "Evaluate | ${copy} | ${price}", "Evaluate | ${x} | '${copy}' * 2", fails=AMBIGUOUS
    ),
    "in a loop": scene(PRICE, "Run Loop | Double | ${each} | ${price}", fails=AMBIGUOUS),
    "as text in a later step": scene(PRICE, "Enter Text Direct | ${EMPTY}", "Assert Equality | ${price} | 1.250"),
    "another code page": ids("russian.csv", "word == 'Ошибка'"),
    "a long chain": scene("Assert Presence | ${link_0} | 0", "Assert Equality | ${link_0} | Ana"),
}
MODULES = {"Nothing": ["Sleep | 0"], "Double": ["Evaluate | ${x} | ${each} * 2"]}
CHAIN = {f"link_{number}": f"${{link_{number + 1}}}" for number in range(1500)} | {"link_1500": "Ana"}
ELEMENTS = {"either": ["paid", "failed"], "alias": "${rows}", "rows_or_other": ["${rows}", "other"], **CHAIN}


@pytest.fixture(scope="module")
def played(tmp_path_factory, slow):
    stage = Stage(tmp_path_factory.mktemp("rows"))
    stage.project.configure(encoding="windows-1251", screenshots="off")
    for name, content in FILES.items():
        stage.project.write(name, content)
    stage.site.pages["/orders"] = ORDERS
    yield stage.play(SCENES, modules=MODULES, site=stage.site.url, **ELEMENTS)
    stage.site.stop()


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.slow
def test_a_data_file_that_is_not_unicode_is_warned_of_once(project):
    project.write("russian.csv", FILES["russian.csv"])
    project.write_tests({"T": [read("id", "select=id", "russian.csv")] * 2 + ["Assert Equality | ${id} | 1"]})
    project.execute()
    [warning] = project.results["warnings"]
    assert warning.startswith("russian.csv: this file is not Unicode")


def test_a_cycle_is_named():
    cells = {"start": "${a}", "a": "x${b}", "b": "${c}", "c": "${a}"}
    variables = Variables({name: [ElementValue(cell)] for name, cell in cells.items()}, Secrets())
    with pytest.raises(OpticsError, match=r"'\${a}' refers to itself: \${a} -> \${b} -> \${c} -> \${a}\."):
        variables.values("start")
