"""Rules about the source that keep it easy to search and to extend."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
from robot.libraries.BuiltIn import BuiltIn

import optics
from optics.export import for_robot
from optics.keywords.registry import keywords
from optics.words import slug

ROOT = Path(optics.__file__).parent
TREES = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}
# These lie under the keywords, where `scroll` and `condition` are ordinary words.
UNAWARE_OF_KEYWORDS = ("drivers/", "locate/", "matching/", "project/", "lexicon.py")


def test_no_class_name_means_two_things():
    classes = (node for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    counts = Counter(each.name.lstrip("_") for each in classes)
    assert [name for name, count in counts.items() if count > 1] == []


def test_no_modules_import_each_other_even_for_types():
    graph = grimp.build_graph("optics", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(TREES)


def texts_that_are_tested_for(tree):
    """Those in a comparison, a collection, a `case` or `startswith`. A step may still be built from a name."""
    for node in ast.walk(tree):
        is_prefix_test = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("startswith", "endswith")
        if is_prefix_test or isinstance(node, ast.Compare | ast.Tuple | ast.List | ast.Set | ast.Dict | ast.MatchValue):
            parts = node.keys if isinstance(node, ast.Dict) else ast.iter_child_nodes(node)
            yield from (part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str))


def test_only_the_keywords_package_tests_for_a_keywords_name():
    found = {
        (file, text)
        for file, tree in TREES.items()
        if not file.startswith(("keywords/", *UNAWARE_OF_KEYWORDS))
        for text in texts_that_are_tested_for(tree)
        if slug(text) in keywords()
    }
    robots_own = {("export/for_robot.py", name) for name in for_robot._ALSO_BUILT_IN}
    an_example = {("server/http_api.py", "Press Element")}
    assert found - robots_own - an_example == set()


def test_the_robot_export_knows_which_names_robot_has_too():
    shared = {keyword.name for name, keyword in keywords().items() if hasattr(BuiltIn, name)}
    assert shared == set(for_robot._ALSO_BUILT_IN)
