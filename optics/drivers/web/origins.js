// Tells the driver where each request came from, so that it can be counted to a step and held for one.
// It is a part of `recorder.js`. That file's "cause" lasts for as long as a check would wait. An "origin" lasts through
// timers of any length: it is the time of day of an input, or PAGES_OWN, or null when it is not known.

const PAGES_OWN = 0;
// What a field sends as it loses the focus belongs neither to the press that took the focus nor to the page itself.
const NO_STEP = 1;
const timeOfDay = Date.now;
const { queueMicrotask: ownQueueMicrotask } = window;
// Enough for a timer's promise to reach the `fetch` inside a library such as axios.
const PROMISE_TURNS = 24;
const LONGEST_BODY = 200000;
const LONGEST_PLANNED_MS = 10000;

let lastInput = null;
// The origin of the timer or answer whose promises are running.
let resumed = null;
let followUp = { origin: null, at: -Infinity };

const isTextField = (element) => element?.matches?.('textarea, input:not([type=checkbox], [type=radio], [type=file])');

function noteInput({ type, target }) {
  const isLeavingField = ['change', 'focusout'].includes(type) && isTextField(target) && lastInput !== 'keydown';
  lastInput = type;
  resumed = null;
  followUp = { origin: isLeavingField ? NO_STEP : timeOfDay(), at: now() };
  const begun = followUp;
  ownSetTimeout(() => { begun.at = now(); });
}

function currentOrigin() {
  if (resumed) return resumed.origin;
  if (!lastInput) return PAGES_OWN;
  const isRecent = INPUT_EVENTS.includes(window.event?.type) || now() - followUp.at < FOLLOW_UP_MS;
  return isRecent ? followUp.origin : null;
}

// Count the code that runs next to this origin, until its promises have run.
function resume(origin) {
  const marker = resumed = { origin };
  let turns = PROMISE_TURNS;
  const countDown = () => {
    if (resumed !== marker) return;
    if (turns--) return ownQueueMicrotask(countDown);
    resumed = null;
    // A framework may go on in a task of its own. The latest input has the first claim to that.
    if (origin && (origin >= followUp.origin || now() - followUp.at > FOLLOW_UP_MS)) followUp = { origin, at: now() };
  };
  ownQueueMicrotask(countDown);
}

function resumeAfter({ origin, began }) {
  // A press may be waiting for what the page had already asked for, such as a token.
  if (origin !== PAGES_OWN || began > record.inputAt) resume(origin);
}

function planTimer(id, milliseconds, repeats) {
  const timer = { origin: currentOrigin(), due: now() + milliseconds, isChained: repeats || !!runningTimer };
  if (milliseconds <= LONGEST_PLANNED_MS) record.planned.set(id, timer);
  return timer;
}

function contentOf(body) {
  if (typeof body === 'string') return { body: body.slice(0, LONGEST_BODY) };
  if (!(body instanceof FormData || body instanceof URLSearchParams)) return {};
  return { fields: [...body].slice(0, 1000).map(([name, value]) => [name, typeof value === 'string' ? value.slice(0, 2000) : '']) };
}

function tellOf(carrier, writtenMethod, address, body) {
  const method = String(writtenMethod || 'GET').toUpperCase();
  const origin = currentOrigin();
  // A page's own reading is most of its traffic, and of no use to anyone.
  if ((method === 'GET' && !origin) || !URL.canParse(address, document.baseURI)) return;
  const url = new URL(address, document.baseURI).href.split('#')[0];
  const note = { carrier, method, url, origin, sentAt: timeOfDay(), page: location.href, ...contentOf(body) };
  if (window.__opticsTell) tellNow(note);
  else keep(record.notes, note);
  if (isLeft) handOnNotes();
  // Chromium does not show what a Blob holds, and the page takes a moment to read it.
  if (window.__opticsTell && body instanceof Blob && !(body instanceof File)) {
    body.slice(0, LONGEST_BODY).text().then((blobText) => tellNow({ ...note, blobText }), () => {});
  }
}

function tellNow(note) {
  window.__opticsTell?.(JSON.stringify(note))?.catch?.(() => {});
}

// A driver that fetches the notes would lose those of a page that is left. They wait in storage for the site's next page.
const HANDED_ON = '__opticsNotes';
let areNotesFetched = false;
let isLeft = false;

function takeOverNotes() {
  try {
    const written = sessionStorage.getItem(HANDED_ON);
    if (!written) return;
    sessionStorage.removeItem(HANDED_ON);
    record.notes.unshift(...JSON.parse(written));
    areNotesFetched = true;
  } catch { /* A sandboxed frame has no storage. */ }
}

function handOnNotes() {
  if (!areNotesFetched || !record.notes.length) return;
  takeOverNotes();
  try {
    sessionStorage.setItem(HANDED_ON, JSON.stringify(record.notes.splice(0)));
  } catch { /* The storage is missing or full. */ }
}

record.takeNotes = () => {
  // It is still there if BiDi's socket broke, and nobody listens to it.
  delete window.__opticsTell;
  areNotesFetched = true;
  takeOverNotes();
  return JSON.stringify(record.notes.splice(0));
};

if (!window.__opticsTell) takeOverNotes();
addEventListener('pagehide', () => { isLeft = true; handOnNotes(); });
addEventListener('pageshow', () => { isLeft = false; });

wrap(Navigator.prototype, 'sendBeacon', (send, self, parameters) => {
  tellOf('beacon', 'POST', String(parameters[0]), parameters[1]);
  return Reflect.apply(send, self, parameters);
});

// The browser does not show the body of a form that holds a file.
// `new FormData(form)` raises `formdata` too, so only the first one after a submission that went ahead is told of.
let submission = null;
addEventListener('submit', (event) => {
  if (event.isTrusted) submission = { form: event.target, submitter: event.submitter, event };
}, { capture: true, passive: true });

wrap(HTMLFormElement.prototype, 'submit', (submit, form, parameters) => {
  submission = { form };
  try {
    return Reflect.apply(submit, form, parameters);
  } finally {
    submission = null;
  }
});

addEventListener('formdata', ({ target: form, formData }) => {
  if (submission?.form !== form) return;
  const { submitter, event } = submission;
  // The event has a current target while one of the app's handlers runs.
  if (event?.currentTarget || event?.defaultPrevented) return;
  submission = null;
  const setting = (name) => submitter?.getAttribute(`form${name}`) || Element.prototype.getAttribute.call(form, name);
  if (setting('method')?.toUpperCase() === 'POST') tellOf('form', 'POST', setting('action') || location.href, formData);
}, { passive: true });
