"""Execute Module, Run Loop and Condition."""

import pytest
from rig.scenes import Scene

PAGE = "<input name=out><p>Welcome</p><i>a|b</i><b>[]</b><u>${word}</u><button>Go</button>"
MODULES = {
    "Say": ["Enter Text | css=input | ${word}"],
    "Say both": ["Enter Text | css=input | ${word}-${n}"],
    "Inner loop": ["Run Loop | Say both | ${n} | 1|2"],
    "Go": ["Press Element | Go"],
    "Press it": ["Press Element | ${word}"],
    "Run it": ["Execute Module | ${word}"],
    "Yes": ["Enter Text | css=input | yes"],
    "No": ["Enter Text | css=input | no"],
    "Greeted": ["Assert Presence | Welcome | 0"],
    "Signed out": ["Assert Presence | Goodbye | 0"],
    "Divide": ["Evaluate | ${zero} | 0", "Evaluate | ${word} | 1 / ${zero}"],
    "Share": ["Evaluate | ${each} | ${ten} / ${none}", "Run Loop | Go | ${none}"],
    "Only a": ["Execute Module | Say", "Assert Equality | ${word} | a"],
    **{f"Level {n}": [f"Execute Module | Level {n + 1}"] for n in range(1, 50)},
    "Level 50": ["Press Element | Go"],
}
ELEMENTS = {
    "letters": "x|y",
    "fallbacks": ["css=#gone", "Go"],
    "ten": "10",
    "which": "Greeted",
    "typo": "Greetd",
    "none": "0",
}


def scene(*steps, says="", events=None, fails=None):
    return Scene(PAGE, list(steps), events or [f"out={word}" for word in says.split()], fails)


SCENES = {
    "a count": scene("Run Loop | Go | 3", events=["pressed Go"] * 3),
    "pipes": scene("Run Loop | Say | ${word} | a|007|${ten}", says="a 007 10"),
    "a JSON list": scene('Run Loop | Say | ${word} | ["a|b", 1.50, "${ten}"]', says="a|b 1.50 10"),
    "pairs advance together": scene("Run Loop | Say both | ${word} | a|b | ${n} | [1, 2]", says="a-1 b-2"),
    "loops nest": scene("Run Loop | Inner loop | ${word} | a|b", says="a-1 a-2 b-1 b-2"),
    "an element with pipes": scene("Run Loop | Say | ${word} | ${letters}", says="x y"),
    "an item keeps its fallbacks": scene("Run Loop | Press it | ${word} | ${fallbacks}|Go", events=["pressed Go"] * 2),
    "a loop over modules": scene("Run Loop | Run it | ${word} | Yes|No", says="yes no"),
    "a page's pipe is data": scene("Get Text | css=i | store_as=got", "Run Loop | Say | ${word} | ${got}", says="a|b"),
    "a page's placeholder is data": scene(
        "Get Text | css=u | store_as=got", "Run Loop | Say | ${word} | ${got}", says="${word}"
    ),
    "a failed turn ends the loop": scene("Run Loop | Only a | ${word} | a|b|c", says="a b", fails="but got 'b'"),
    "nothing to loop over": scene(
        "Get Text | css=b | store_as=got", "Run Loop | Say | ${word} | ${got}", fails="nothing to loop over"
    ),
    "a count of nothing": scene("Evaluate | ${count} | 0", "Run Loop | Go | ${count}", fails="from 1 to 10,000"),
    "too many turns": scene("Run Loop | Go | 10001", fails="from 1 to 10,000"),
    "uneven lists": scene("Run Loop | Say both | ${word} | a|b | ${n} | 1", fails="equally long"),
    "numbers compare as numbers": scene("Condition | ${ten} > 9 | Yes | No", says="yes"),
    "the first true branch": scene("Condition | ${ten} < 9 | No | '${ten}' == 10 | Yes | true | No", says="yes"),
    "else": scene("Condition | ${ten} != 10 | Yes | No", says="no"),
    "no branch": scene("Condition | ${ten} != 10 | Yes"),
    "a module that passes": scene("Condition | Greeted | Yes | No", says="yes"),
    "a module that fails": scene("Condition | Signed out | Yes | No", says="no"),
    "a module named by an element": scene("Condition | !${which} | Yes | No", says="no"),
    "negation": scene("Condition | !Signed out | Yes", "Condition | !${ten} > 9 | Yes | No", says="yes no"),
    "an empty target shifts nothing": scene(["Condition", "Greeted", "", "No"]),
    "a stored false": scene(
        "Validate Screen | Goodbye | 0 | store_as=seen", "Condition | ${seen} | Yes | No", says="no"
    ),
    "a target that fails": scene("Condition | Greeted | Signed out | No", fails="Goodbye"),
    "a misspelt module": scene("Condition | Greetd | Yes | No", fails="Did you mean 'Greeted'?"),
    "a misspelt module in an element": scene("Condition | ${typo} | Yes | No", fails="Did you mean 'Greeted'?"),
    "what a false condition guards is no mistake": scene("Condition | ${none} > 0 | Share | No", says="no"),
    "a misspelt module that is a number": scene("Condition | 404 | Yes | No", fails="neither a module nor"),
    "a mistake in a tried module": scene("Condition | Divide | Yes | No", fails="divides by zero"),
    "as deep as allowed": scene("Execute Module | Level 2", events=["pressed Go"]),
    "too deep": scene("Execute Module | Level 1", fails="limit of 50"),
    "a cycle that only the run can see": scene("Run Loop | Run it | ${word} | Run it", fails="50 deep"),
    "secrets": scene("Run Loop | Greeted | ${pin} | 4711|0815", "Evaluate | ${token} | 'tok-' + 'zebra'"),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES, modules=MODULES, **ELEMENTS)


@pytest.mark.parametrize("name", SCENES)
def test_flow(played, name):
    played[name].verify()


@pytest.mark.scenes("a module that fails")
def test_inner_steps_are_in_the_results(played):
    steps = played["a module that fails"].result["steps"][1:]
    assert [(step["module"], step["depth"], step["tried"], step["status"]) for step in steps] == [
        ("a module that fails", 0, False, "passed"),
        ("Signed out", 1, True, "failed"),
        ("No", 1, False, "passed"),
    ]


@pytest.mark.scenes("secrets")
def test_values_given_to_a_secret_variable_are_not_shown(played, stage):
    steps = played["secrets"].result["steps"]
    assert [step["params"][-1] for step in steps if step["keyword"] in ("Run Loop", "Evaluate")] == ["****", "****"]
    assert "zebra" not in stage.outcome.printed
