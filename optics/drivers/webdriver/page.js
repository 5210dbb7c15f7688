// What WebDriver has no command for. This runs in the page, after the scripts of `drivers/web`.

const { call, elementOf, surfaceOf } = window.__optics;
const installedAt = performance.now();
const since = (moment) => performance.now() - moment;

// WebDriver tells nothing of requests or the console, so they are watched from the first reading on.
const MOST_TROUBLES = 20;
const record = window.__opticsRecord;
let troubles = { console: [], requests: [] };
const report = (kind, text) => { troubles[kind] = [...troubles[kind], text.slice(0, 500)].slice(-MOST_TROUBLES); };

record.onAnswer = ({ method, url }, status) => {
  if (status === 0 || status >= 400) report('requests', `${status || 'No answer to'} ${method} ${url}`);
};

console.error = new Proxy(console.error, {
  apply(log, self, parameters) {
    report('console', parameters.filter((part) => part instanceof Error || typeof part !== 'object').map(String).join(' '));
    return Reflect.apply(log, self, parameters);
  },
});
window.addEventListener('error', (event) => report('console', `Uncaught ${event.error || event.message}`));
window.addEventListener('unhandledrejection', (event) => report('console', `Uncaught ${event.reason}`));

// A download also starts to leave the page, and never does, so leaving counts for a while only.
const LEAVING_MS = 10000;

const isErrorPage = () => /^(chrome-error:|about:(net|cert)error)/.test(document.documentURI);

function read(name, ...parameters) {
  let reading;
  try {
    reading = call(name, ...parameters);
  } catch (error) {
    if (name !== 'xpath') throw error;
    return { invalid: true };
  }
  const found = JSON.parse(call('css', 'iframe, frame'));
  const hosts = found.matches.map((row) => call('frame', elementOf(found.rows[row][0])));
  return { reading, hosts, unsettled: since(record.leftAt) < LEAVING_MS || isErrorPage() };
}

function choose(id, positions) {
  const list = elementOf(id);
  list.selectedIndex = -1;
  for (const position of positions) list.options[position].selected = true;
  for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

// The surface to point at, and the spot on it as measured from the middle of its part in view.
function aim(id, spot) {
  const surface = surfaceOf(id);
  if (!spot) return [surface, 0, 0];
  const whole = surface.getBoundingClientRect();
  const first = surface.getClientRects()[0] || whole;
  const middle = (low, high, most) => (Math.max(low, 0) + Math.min(high, most)) / 2;
  return [
    surface,
    whole.x + surface.clientLeft + spot[0] - middle(first.left, first.right, innerWidth),
    whole.y + surface.clientTop + spot[1] - middle(first.top, first.bottom, innerHeight),
  ];
}

// WebDriver cannot work the system's file chooser, so the input that asks for it is caught.
let chooser = null;

function catchChooser() {
  chooser?.release();
  const inputs = HTMLInputElement.prototype;
  const { showPicker } = inputs;
  const take = (input) => input?.type === 'file' && (chooser.input = input);
  const onClick = (event) => { if (take(event.composedPath()[0])) event.preventDefault(); };
  window.addEventListener('click', onClick, true);
  inputs.click = function () { if (!take(this)) HTMLElement.prototype.click.call(this); };
  inputs.showPicker = function () { if (!take(this)) showPicker.call(this); };
  const release = () => {
    window.removeEventListener('click', onClick, true);
    delete inputs.click;
    inputs.showPicker = showPicker;
  };
  chooser = { input: null, release };
}

function caughtChooser() {
  const input = chooser?.input;
  // WebDriver reaches only elements that are in the document.
  if (input && !input.isConnected) document.body.append(Object.assign(input, { hidden: true }));
  return input;
}

const calls = {
  call, read, choose, aim, catchChooser, caughtChooser,
  releaseChooser() { chooser?.release(); chooser = null; },
  element: elementOf,
  host: (id) => call('frame', elementOf(id)),
  focus: (id) => elementOf(id).focus(),
  state: (patience) => ({
    arriving: since(record.leftAt) < patience || (document.readyState !== 'complete' && since(installedAt) < patience),
    blank: document.documentURI === 'about:blank',
    failed: isErrorPage(),
    status: performance.getEntriesByType('navigation')[0]?.responseStatus || 0,
  }),
  takeTroubles() {
    const taken = troubles;
    troubles = { console: [], requests: [] };
    return taken;
  },
};

Object.defineProperty(window, '__opticsDriver', { value: calls, configurable: true });
