"""Pages to drag on and to scroll."""

CARD = "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'Card')\">Card</p>"


def drop_zone(name, style=""):
    on_drop = f"event.preventDefault(); tell(event.dataTransfer.getData('text') + ' in {name}')"
    return f'<div style="height:90px; {style}" ondragover="event.preventDefault()" ondrop="{on_drop}">{name}</div>'


def pointer_board(zones, on_lift=""):
    """As libraries do, it needs a threshold move and then more. A zone with an id takes the card."""
    return f"""<p id=card style="user-select:none; touch-action:none; width:200px">Card</p>{zones}<script>{{
    let start = null, moves = 0;
    card.onpointerdown = (event) => {{ start = event; moves = 0; card.setPointerCapture(event.pointerId); }};
    card.onpointermove = (event) => {{
      if (!start || !event.buttons) return;
      const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(x, y) > 8 && !moves++) {{ {on_lift} }}
      if (moves) card.style.translate = `${{x}}px ${{y}}px`;
    }};
    card.onpointerup = (event) => {{
      start = null;
      card.style.translate = '';
      const zone = document.elementFromPoint(event.clientX, event.clientY).closest('div[id]');
      if (zone && moves > 2) {{ zone.append(card); tell(`Card in ${{zone.id}}`); }}
    }};
    }}</script>"""


def virtual_list(name, word, delay=0):
    """It draws only the five rows that are in view."""
    return f"""<div id={name} style='height:150px; width:300px; overflow:auto'>
    <div style='height:6000px; position:relative'></div></div><script>{{
    const draw = () => {{
      const first = Math.floor({name}.scrollTop / 30);
      {name}.firstElementChild.innerHTML = [0, 1, 2, 3, 4].map((n) => first + n).map((n) =>
        `<button data-tell="{name} ${{n}}"
          style='position:absolute; top:${{n * 30}}px'>{word} ${{n}}</button>`).join('');
    }};
    let timer;
    {name}.onscroll = () => {{ clearTimeout(timer); timer = setTimeout(draw, {delay}); }};
    draw();
    }}</script>"""


WHEEL_LIST = """<div id=box style='height:150px; width:300px; overflow:hidden'></div><script>{
let offset = 0;
const draw = () => { box.innerHTML = [0, 1, 2, 3, 4, 5].map((n) => Math.floor(offset / 30) + n)
  .map((n) => `<div style='height:30px'><button>Row ${n}</button></div>`).join(''); };
box.addEventListener('wheel', (event) => { event.preventDefault(); offset += event.deltaY; draw(); });
draw();
}</script>"""
