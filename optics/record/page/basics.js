// What the recording's scripts share. They run in every frame, and may use the page scripts in `drivers/web`.
// The app gets each of its inputs unchanged, as it would with no recording.

const isTopFrame = window === top;
// An app may have variables of its own by these names.
const { scheduler, navigation } = window;
// The app's timers are watched, and ours must not be taken for them.
const later = (work, delay = 0) => { scheduler.postTask(work, { delay }); };
const targetOf = (event) => event.composedPath().find((node) => node instanceof Element);

const listeners = [];

function on(types, react, { trustedOnly = true } = {}) {
  const listener = (event) => {
    if (trustedOnly && !event.isTrusted) return;
    forget();
    react(event);
  };
  for (const type of types.split(' ')) listeners.push([type, listener]);
}

// `document.open()` removes every listener, so this is repeated.
function listen() {
  for (const [type, listener] of listeners) addEventListener(type, listener, { capture: true, passive: type === 'wheel' });
}

// An element is told of by its id and those of its ancestors, since a reading leaves out the shapes of a drawing.
function idsOf(element) {
  const ids = [];
  for (; element; element = parentOf(element)) ids.push(idOf(element));
  return ids;
}

let screenCount = 0;

// Reads the frame before the app has seen an input, and gives the facts that every message about that input has.
function moment() {
  const began = Date.now() / 1000;
  const screen = `${token}-${screenCount++}`;
  tell({ kind: 'screen', screen, reading: calls.everything() });
  return { began, screen };
}

const tellOfInput = (facts) => tell({ ended: Date.now() / 1000, ...facts });

const GLIMPSE_MS = 900;

// A message may be gone before the person can point at it, so the screen is read once more soon after an input.
function glimpseSoon() {
  const count = screenCount;
  later(() => {
    forget();
    if (count === screenCount) tell({ kind: 'glimpse', reading: calls.everything() });
  }, GLIMPSE_MS);
}

const REACTION_MS = 150;
let stopWatchingReaction = () => {};

// A change of an attribute may be what has hidden its element.
function canBeSeen({ type, target }) {
  const element = type === 'characterData' ? target.parentElement : target;
  return type === 'attributes' || !(element instanceof Element) || isLaidOut(element);
}

// Watches whether the page does anything about an input. Call the result once the input has been told of.
function watchReaction(target) {
  stopWatchingReaction();
  let hasReacted = false;
  let isTold = false;
  const stop = () => observer.disconnect();
  const report = () => {
    hasReacted = true;
    stop();
    if (isTold && stopWatchingReaction === stop) tell({ kind: 'reaction' });
  };
  const observer = new MutationObserver((mutations) => {
    forget();
    if (mutations.some(canBeSeen)) report();
  });
  const changes = { subtree: true, childList: true, characterData: true, attributes: true };
  for (const root of new Set([document.body || document, target?.getRootNode() || document])) observer.observe(root, changes);
  stopWatchingReaction = stop;
  return () => {
    isTold = true;
    glimpseSoon();
    if (hasReacted) return report();
    const isAtWork = () => record.timers.size || record.leftAt > record.inputAt || [...record.requests].some(({ cause }) => cause);
    later(() => { if (isAtWork()) report(); });
    later(stop, REACTION_MS);
  };
}
