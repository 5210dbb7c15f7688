// Lets the user point at an element without the page hearing of the click.
const root = document.documentElement;
const outline = document.createElement('div');
outline.style.cssText = 'position:fixed;z-index:2147483647;pointer-events:none;outline:3px solid #e6007a';
root.append(outline);

// A frame would keep the click to itself.
const frames = [...document.querySelectorAll('iframe')].map((frame) => [frame, frame.style.pointerEvents]);
for (const [frame] of frames) frame.style.pointerEvents = 'none';

const listening = new AbortController();
const listen = (type, react) => addEventListener(type, react, { capture: true, signal: listening.signal });
const pick = {
  result: 'waiting',
  stop() {
    listening.abort();
    outline.remove();
    for (const [frame, before] of frames) frame.style.pointerEvents = before;
    delete window.__opticsPick;
  },
};
window.__opticsPick = pick;

listen('pointermove', (event) => {
  const { x, y, width, height } = event.composedPath()[0].getBoundingClientRect();
  Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
});
listen('keydown', (event) => {
  if (event.key === 'Escape') pick.result = 'cancelled';
});
// A disabled control gets no click, but it does get this.
listen('pointerup', (event) => setTimeout(() => { pick.result = [event.clientX, event.clientY]; }, 50));
for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'dblclick', 'auxclick', 'keydown']) {
  listen(type, (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
return true;
