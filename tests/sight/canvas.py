"""A page that is one canvas. It tells of each button that is pressed, and of each field's text on Enter."""

import json

VIEWPORT = {"width": 480, "height": 260}

_APP = """<body style="margin:0"><canvas tabindex=0 style="width:480px;height:200px;display:block;outline:0"></canvas>
<script>
const parts = PARTS, canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
[canvas.width, canvas.height] = [480 * devicePixelRatio, 200 * devicePixelRatio];
pen.scale(devicePixelRatio, devicePixelRatio);
let focus = null;
function draw() {
  pen.clearRect(0, 0, 480, 200);
  Object.assign(pen, { font: '16px Arial', textBaseline: 'middle', strokeStyle: '#555' });
  for (const { kind, text, x, y, width, height, colour, value, masked } of parts.filter((part) => !part.hidden)) {
    pen.fillStyle = colour;
    if (kind === 'button') pen.fillRect(x, y, width, height);
    if (kind === 'field') pen.strokeRect(x + .5, y + .5, width, height);
    [pen.fillStyle, pen.textAlign] = kind === 'button' ? ['#fff', 'center'] : ['#222', 'left'];
    const lines = (masked ? '•'.repeat(value.length) : value || text).split('\\n');
    lines.forEach((line, at) => pen.fillText(
      line, x + (kind === 'button' ? width / 2 : 8), y + height / 2 + (at - (lines.length - 1) / 2) * 19));
  }
}
canvas.onclick = ({ offsetX: x, offsetY: y }) => {
  const hit = parts.find((p) => !p.hidden && x >= p.x && x <= p.x + p.width && y >= p.y && y <= p.y + p.height);
  focus = hit?.kind === 'field' && !hit.locked ? hit : null;
  if (hit?.kind !== 'button') return;
  tell(hit.name || hit.text);
  parts.filter((part) => part.after === hit.text).forEach((part) => part.hidden = false);
  draw();
};
canvas.onkeydown = (event) => {
  event.preventDefault();
  if (!focus || event.ctrlKey || event.metaKey) return;
  if (event.key === 'Enter') tell(`${focus.name}=${focus.value}`);
  else if (event.key === 'Delete') focus.value = '';
  else if (event.key.length === 1) focus.value += event.key;
  draw();
};
draw();
</script>"""


def canvas(*parts):
    return _APP.replace("PARTS", json.dumps([{"hidden": "after" in part, **part} for part in parts]))


def button(text, x, y, width=100, height=36, colour="#2563eb", **more):
    """`name` is what a press tells, and `after` the button whose press brings this part up."""
    return {"kind": "button", "text": text, "x": x, "y": y, "width": width, "height": height, "colour": colour, **more}


def words(text, x, y, **more):
    return button(text, x, y, kind="words", **more)


def field(name, x, y, placeholder="", value="", **more):
    return button(placeholder, x, y, 200, kind="field", name=name, value=value, **more)
