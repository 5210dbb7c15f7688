// Where an element is and whether a person could see or reach it.

// Answers hold for one call only, because the page may change between calls.
let memos = new Map();
const forget = () => { memos = new Map(); };
const memoized = (compute) => (element) => {
  let memo = memos.get(compute);
  if (!memo) memos.set(compute, memo = new Map());
  let answer = memo.get(element);
  if (answer === undefined) memo.set(element, answer = compute(element));
  return answer;
};

const NEVER_RENDERED = new Set(['script', 'style', 'noscript', 'template', 'head', 'meta', 'link', 'title', 'desc']);

// A form's fields shadow its own properties by name, so these go through the prototypes.
const getter = (type, name) => Object.getOwnPropertyDescriptor(type.prototype, name).get;
const readChildNodes = getter(Node, 'childNodes');
const readParentNode = getter(Node, 'parentNode');
const attributeOf = (element, name) => Element.prototype.getAttribute.call(element, name);

// The tree as it is drawn, through shadow roots and slots.
function parentOf(element) {
  const parent = element.assignedSlot || readParentNode.call(element);
  if (!parent || parent.nodeType === Node.DOCUMENT_NODE) return null;
  return parent.nodeType === Node.ELEMENT_NODE ? parent : parent.host || null;
}

function contentsOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  if (element.localName === 'slot' && element.assignedNodes().length) return element.assignedNodes();
  return readChildNodes.call(element);
}

function childrenOf(element) {
  const children = [];
  for (const node of contentsOf(element)) {
    if (node.nodeType === Node.ELEMENT_NODE && !NEVER_RENDERED.has(node.localName)) children.push(node);
  }
  return children;
}

function closest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

const isWithin = (inner, outer) => !!closest(inner, (element) => element === outer);
const styleOf = memoized((element) => getComputedStyle(element));
const rectOf = memoized((element) => element.getBoundingClientRect());
const isPageRoot = (element) => element === document.documentElement || element === document.body;

const isLaidOut = memoized((element) => {
  if (element.checkVisibility()) return true;
  const parent = parentOf(element);
  return !!parent && styleOf(element).display === 'contents' && isLaidOut(parent);
});

const isTransparent = memoized((element) => {
  const parent = parentOf(element);
  return styleOf(element).opacity === '0' || (!!parent && isTransparent(parent));
});

const intersection = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
const hasArea = (rect) => rect.right > rect.left && rect.bottom > rect.top;

// What the boxes around an element do to it. Positioned elements escape the boxes that do not contain them.
const surroundingsOf = memoized((element) => {
  const position = styleOf(element).position;
  const container = position === 'fixed' ? null : position === 'absolute' ? element.offsetParent : parentOf(element);
  if (container) return interiorOf(container);
  const clip = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  return { clip, fixed: position === 'fixed', scrolls: false, collapsed: false };
});

const interiorOf = memoized((element) => {
  const outer = surroundingsOf(element);
  const { overflowX, overflowY, display } = styleOf(element);
  const clipsNothing = overflowX === 'visible' && overflowY === 'visible';
  if (clipsNothing || isPageRoot(element) || display === 'inline' || display === 'contents') return outer;
  const rect = rectOf(element);
  const [clipsX, clipsY] = [overflowX !== 'visible', overflowY !== 'visible'];
  const edges = {
    left: clipsX ? rect.left : -Infinity, right: clipsX ? rect.right : Infinity,
    top: clipsY ? rect.top : -Infinity, bottom: clipsY ? rect.bottom : Infinity,
  };
  return {
    clip: intersection(outer.clip, edges),
    fixed: outer.fixed,
    scrolls: outer.scrolls || element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight,
    collapsed: outer.collapsed || (clipsX && rect.width <= 1) || (clipsY && rect.height <= 1),
  };
});

// Asked for every element, and each of these reads makes the browser check its layout.
const scrollingOf = memoized(({ documentElement, body }) => ({
  x: scrollX,
  y: scrollY,
  leftToRight: styleOf(documentElement).direction === 'ltr',
  bodyScrolled: !!body && (body.scrollTop > 0 || body.scrollLeft > 0),
}));

// Parked where no scrolling reaches, as closed drawers and text for screen readers are.
function isParkedOutside(element) {
  const rect = rectOf(element);
  const { fixed, scrolls } = surroundingsOf(element);
  if (scrolls) return false;
  if (fixed) return rect.right <= 0 || rect.bottom <= 0 || rect.left >= innerWidth || rect.top >= innerHeight;
  const { x, y, leftToRight, bodyScrolled } = scrollingOf(document);
  return !bodyScrolled && ((leftToRight && rect.right + x <= 0) || rect.bottom + y <= 0);
}

const hasOwnBox = memoized((element) => {
  if (!isLaidOut(element) || styleOf(element).visibility !== 'visible') return false;
  const { width, height } = rectOf(element);
  if (!width || !height || (width <= 1 && height <= 1) || surroundingsOf(element).collapsed) return false;
  return styleOf(element).clip !== 'rect(0px, 0px, 0px, 0px)' && !isParkedOutside(element);
});

const isToggle = (element) => element.localName === 'input' && ['checkbox', 'radio'].includes(element.type);

// The element that draws this one: itself, the label of a restyled checkbox, or the content of an empty wrapper.
const drawnBy = memoized((element) => {
  if (hasOwnBox(element)) return element;
  if (isToggle(element)) return [...element.labels || []].find(hasOwnBox) || null;
  if (!isLaidOut(element)) return null;
  for (const child of childrenOf(element)) if (drawnBy(child)) return drawnBy(child);
  const bareText = styleOf(element).display === 'contents' && element.localName !== 'slot' && element.innerText;
  return bareText ? drawnBy(parentOf(element)) : null;
});

// Apps lay a transparent native field over their own drawing of it.
function isSeen(element) {
  const drawn = drawnBy(element);
  if (!drawn) return false;
  const overlay = drawn.localName === 'select' || isToggle(drawn) || drawn.type === 'file';
  return !isTransparent(overlay ? parentOf(drawn) : drawn);
}

const partOnScreen = (element, rect = rectOf(element)) => intersection(rect, surroundingsOf(element).clip);

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

const GRID = [[.5, .5], [.25, .5], [.75, .5], [.5, .25], [.5, .75], [.05, .5], [.95, .5], [.05, .1], [.95, .9]];

// Where a press reaches the element: { surface, x, y, central }, or else { cover }.
function aimAt(element) {
  const drawn = drawnBy(element);
  const labels = [...element.labels || []];
  let cover = null;
  for (const rect of drawn.getClientRects()) {
    const part = partOnScreen(drawn, rect);
    if (!hasArea(part)) continue;
    for (const [across, down] of GRID) {
      const x = part.left + (part.right - part.left) * across;
      const y = part.top + (part.bottom - part.top) * down;
      const hit = elementAt(x, y);
      if (!hit) continue;
      // Slotted text is reported as its host, though the press goes through the element around the slot.
      const slotted = hit.shadowRoot && isWithin(drawn, hit) && drawn.querySelector('slot');
      const surface = slotted ? drawn : [drawn, ...labels].find((candidate) => isWithin(hit, candidate));
      const onLinkInLabel = surface?.localName === 'label' && surface.contains(hit.closest('a[href], button'));
      if (surface && !onLinkInLabel) {
        const central = !cover && surface === drawn && across === .5 && down === .5;
        return { surface, x, y, central: central && part.bottom - part.top === rect.height };
      }
      cover ||= hit;
    }
  }
  return { cover };
}

const MOVES = /^(transform|translate|scale|top|left|right|bottom|margin|height|maxHeight)/;

function isMoving(element) {
  return document.getAnimations().some(({ playState, effect }) =>
    playState === 'running' && effect?.target && !effect.pseudoElement && isWithin(element, effect.target)
    && effect.getComputedTiming().endTime !== Infinity
    && effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVES.test(property))));
}
