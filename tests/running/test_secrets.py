"""A secret is typed, and shows nowhere else."""

import base64
import io

from PIL import Image
from rig.model import press

ECHOING = """<body style="margin:0; background:white"><input name=a type=password><input name=b><input name=c>
<input name=d><p id=echo style="position:absolute; top:200px; left:0; margin:0; width:600px; height:100px"></p>
<p style="position:absolute; top:400px; margin:0">Plain words</p><script>oninput = ({ target }) => {
  echo.append(` ${target.value} `);
  history.replaceState(null, '', '?' + new URLSearchParams({ last: target.value }));
  console.error(JSON.stringify(target.value));
  fetch('/missing/' + encodeURIComponent(target.value));
}</script>"""
WORDS = ("horse", "zebra", "walrus", "heron", "lynx", "key-for-the-script")


def colours(picture, box):
    return len(Image.open(io.BytesIO(picture)).convert("RGB").crop(box).getcolors(100_000))


def test_secrets_reach_the_page_and_nothing_else(project, site, model):
    project.use_model(model, ai_self_heal=True, file_log=True, json_log=True, log_level="DEBUG", screenshots="steps")
    typing = [
        "Enter Text | css=[name=a] | plain horse",
        'Enter Text | css=[name=b] | @:a "zebra" & <co>',
        "Enter Text | css=[name=c] | ${api_token}",
        "Enter Text | css=[name=d] | ${pin}",
    ]
    project.write_tests(
        {
            "Typing": [
                f"Launch App | {site.show(ECHOING)}",
                *typing,
                "Capture Pagesource",
                "Press Element | css=#gone",
            ],
            "Echo": ["Assert Text | css=#echo | nothing | 0"],
            "Address": ["Assert Url | elsewhere | 0"],
            "Never typed": ["Enter Text | css=#gone | my heron", "Enter Text | css=[name=a] | my lynx"],
        },
        api_token="the walrus/7",
    )
    model.replies = [press("e999")]
    printed = project.execute("--var", "pin=4821", exits=1).printed

    assert site.events == ["a=plain horse", 'b=a "zebra" & <co>', "c=the walrus/7", "d=4821"]
    written = project.files("execution_output", ".optics")
    everything = "".join([printed, *model.prompts, *(data.decode("latin-1") for data in written.values())])
    assert [word for word in WORDS if word in everything] == []
    assert "last=****" in project.tests["Address"]["error"]["actual"]

    sent = next(part for part in model.requests[0].parts if "inlineData" in part)["inlineData"]["data"]
    kept = (project.output / project.tests["Typing"]["screenshot"]).read_bytes()
    for picture in (kept, base64.urlsafe_b64decode(sent)):
        assert colours(picture, (0, 200, 600, 300)) == 1
        assert colours(picture, (0, 400, 100, 420)) > 1


def test_a_name_like_password_is_no_secret_while_it_is_a_locator(project, site):
    project.write_tests(
        {"T": [f"Launch App | {site.show('')}", "Press Element | ${password}"]}, password="css=#pass-field"
    )
    assert "css=#pass-field" in project.execute(exits=1).printed
