"""One test for each row of a data file."""

import json

import pytest

from optics.keywords.own_files import load_with_keywords
from optics.planning.selection import select_tests

TESTS = "test_case,test_step,data\nListed,Main,{}\n"


def with_data(project, data, *steps, file="goods.csv", **elements):
    project.write_suite({}, {"Main": list(steps or ["Assert Presence | ${product}"])}, **elements)
    project.write("test_cases.csv", TESTS.format(file))
    project.write("goods.csv", data)


def names(project, **flags):
    return [test.name for test in select_tests(load_with_keywords(project.folder, flags))]


@pytest.mark.parametrize(
    ("data", "labels"),
    [
        ("product\nKettle\nbad setup\n", ["Kettle", "bad setup"]),
        ("product,size\nKettle,S\nkettle,L\n,M\n", ["Kettle, row 2", "kettle, row 3", "row 4"]),
        ('product,size\n"Two\nlines",S\n', ["Two lines"]),
        ("password,product\nhunter2,Kettle\n", ["row 2"]),
        ("product,size\n@:hunter2,S\nKettle,L\n", ["row 2", "Kettle"]),
        ("product,password\nadmin,admin\nana,other\n", ["row 2", "ana"]),
        ("product,size\nhttps://ana:hunter2@shop.test,S\n", ["row 2"]),
        ("code,product\n4821,Kettle\n", ["row 2"]),
    ],
)
def test_each_row_has_a_name_of_its_own_that_shows_no_secret(project, data, labels):
    with_data(project, data, "Enter Text | ${box} | ${code}", "Assert Presence | ${product}", box="css=#pwd")
    assert names(project) == [f"Listed [{label}]" for label in labels]


def test_rows_are_chosen_by_their_names_or_their_tests(project):
    with_data(project, "product\nKettle\nKeg\nTeapot\n")
    assert names(project, include="listed", exclude="Listed [Keg]") == ["Listed [Kettle]", "Listed [Teapot]"]
    assert names(project, include="Listed [Ke*]") == ["Listed [Kettle]", "Listed [Keg]"]
    assert names(project, include="*pot*") == ["Listed [Teapot]"]
    assert names(project, exclude="Listed") == []


@pytest.mark.parametrize(
    ("file", "data", "message"),
    [
        (
            "good.csv",
            "product\nKettle\n",
            "test_cases.csv:2: there is no data file 'good.csv'. Did you mean 'goods.csv'?",
        ),
        ("goods.csv", "product,size\n", "goods.csv: this file has no rows"),
        ("goods.csv", "products\nKettle\n", "modules.csv:2: unknown variable '${product}'. Did you mean 'products'?"),
        ("goods.csv", "SKU,Size\n1,2\n", "'${product}'. Add that column to goods.csv, which has SKU, Size."),
        ("goods.csv", "product\n" + "Kettle\n" * 10_001, "at most 10,000 rows"),
    ],
    ids=["file", "empty", "near column", "column", "limit"],
)
def test_dry_run_names_a_mistake_once(project, file, data, message):
    with_data(project, data, file=file)
    printed = project.optics("dry_run", exits=2).stdout
    assert message in printed
    assert "1 mistake" in printed


def test_a_password_for_a_keyword_of_the_users_is_no_name(project):
    with_data(project, "attempt\nhunter2\n", "Change | old-one | ${attempt}")
    project.configure(keyword_files="steps.py")
    project.write("steps.py", "import optics\n@optics.keyword\ndef change(old_password, new_password): ...")
    assert project.optics("dry_run", "--json").json["tests"] == ["Listed [row 2]"]


def test_data_that_no_step_uses_is_a_mistake(project):
    with_data(project, "prodcut\nKettle\n", product="Teapot")
    assert "'Listed' uses no column of its data file" in project.optics("dry_run", exits=2).stdout
    project.write("test_cases.csv", "test_case,test_step,file\nListed,Main,goods.csv\n")
    assert "the column 'file' is ignored. Did you mean 'data'?" in project.optics("dry_run").stdout


def test_a_setup_may_not_replace_a_column(project):
    with_data(project, "product\nKettle\n")
    project.write("more.yaml", "Test Cases: [Setup: Stock]\nModules: [Stock: ['Evaluate ${product} 1']]")
    assert "'Setup' sets '${product}', and so replaces" in project.optics("dry_run", exits=2).stdout


def test_rows_run_on_workers_and_leave_nothing_to_the_next_test(project, site):
    page = site.show("<label>Door <input type=password name=door></label><p>Kettle</p>")
    project.configure(file_log=True, json_log=True, variables={"list": "goods"})
    modules = {
        "Open": [f"Launch App | {page}"],
        "Main": ["Assert Presence | ${product_name} | 0.3"],
        "Unlock": ["Enter Text | Door | ${code}", "Assert Presence | Open | 0"],
        "Plain": ["Assert Equality | ${product_name} | none"],
    }
    project.write_suite({}, modules, product_name="none")
    rows = ["Suite Setup,Open,", "Listed,Main,${list}.json", "Unlock,Unlock,codes.csv", "Lost,Main,no.csv"]
    project.write("test_cases.csv", "\n".join(["test_case,test_step,data", *rows, "A,Plain,", "B,Plain,"]))
    project.write("goods.json", json.dumps([{"Product Name": "Kettle"}, {"Product Name": "Samovar"}]))
    project.write("codes.csv", "code\n48213\n")
    printed = project.execute("--workers", 2, exits=1).printed
    assert {name: test["status"] for name, test in project.tests.items()} == {
        "Listed [Kettle]": "passed",
        "Listed [Samovar]": "failed",
        "Unlock [row 2]": "failed",
        "Lost": "failed",
        "A": "passed",
        "B": "passed",
    }
    assert "door=48213" in site.events
    written = project.files("execution_output", ".optics")
    assert "48213" not in printed + "".join(written)
    assert [name for name, data in written.items() if b"48213" in data and not name.endswith((".png", ".html"))] == []
    project.execute("--last-failed", exits=1)
    assert list(project.tests) == ["Listed [Samovar]", "Unlock [row 2]", "Lost"]
