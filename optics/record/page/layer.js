// The layer that is drawn over the app: the bar, its questions, and the outline of what is pointed at.
// The app gets none of its inputs, and no reading of the page includes it.

const SHORTCUTS = { Digit1: 'check', Digit2: 'module', Digit3: 'undo', Digit4: 'save' };
const POINTER_EVENTS = 'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu touchstart touchend';
const KEY_EVENTS = 'keydown keypress keyup beforeinput input change paste compositionstart compositionupdate compositionend focusin focusout focus blur';
const UPKEEP_MS = 250;
const MOST_ROOM = 220; // In pixels.

let state = { steps: '', last: '', notice: '', is_warning: false, choices: [], question: null, is_pointing: false, is_at_top: false };

// Pages may forbid markup in strings and styles in tags, but not these.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const host = make(OWN_LAYER);
const layer = host.attachShadow({ mode: 'closed' });
const outline = make('div', { className: 'outline', popover: 'manual' });
const bar = make('div', { className: 'bar', popover: 'manual', role: 'toolbar', ariaLabel: 'Optics recording' });
const question = make('dialog', { ariaLabel: 'Optics' });
layer.append(outline, bar, question);

function button(label, command, properties = {}) {
  const element = make('button', { type: 'button', ...properties }, label);
  element.dataset.command = command;
  return element;
}

const choiceButtons = (choices) => choices.map(({ label, command }) => button(label, command));

function drawBar() {
  const action = (label, command, properties) => {
    const shortcut = Object.keys(SHORTCUTS).find((code) => SHORTCUTS[code] === command).at(-1);
    return button(label, command, { title: `Ctrl+Shift+${shortcut}`, tabIndex: -1, ...properties });
  };
  const notice = make('p', { className: state.is_warning ? 'notice warning' : 'notice', role: 'status' }, state.notice);
  bar.classList.toggle('top', state.is_at_top);
  bar.replaceChildren(
    ...state.notice || state.choices.length ? [make('div', { className: 'row more' }, notice, ...choiceButtons(state.choices))] : [],
    make('div', { className: 'row' },
      make('b', { className: 'count' }, state.steps),
      make('span', { className: 'last', title: state.last }, state.last),
      action('Add check', 'check', { ariaPressed: String(state.is_pointing) }),
      action('New module', 'module'),
      action('Undo', 'undo'),
      action('Save', 'save', { className: 'main' }),
      button(state.is_at_top ? '↓' : '↑', 'move', { title: 'Move the bar', ariaLabel: 'Move the bar', tabIndex: -1 })),
  );
}

let shownQuestion = 'null';

function drawQuestion() {
  if (JSON.stringify(state.question) === shownQuestion && question.open === !!state.question) return;
  shownQuestion = JSON.stringify(state.question);
  question.close();
  if (!state.question) return;
  const { title, lines, warnings, field, value, choices } = state.question;
  const name = make('input', { value, spellcheck: false });
  const buttons = choiceButtons(choices);
  buttons[0].className = 'main';
  question.replaceChildren(
    make('h1', {}, title),
    ...warnings.map((warning) => make('p', { className: 'warning' }, warning)),
    ...field ? [make('label', {}, field, name)] : [],
    ...lines.map((line) => make('p', {}, line)),
    make('div', { className: 'row' }, ...buttons),
  );
  question.showModal();
  name.select();
}

// What was opened last is drawn on top, and the app may open a dialog at any time.
function raise(element) {
  element.togglePopover(false);
  element.togglePopover(true);
}

let topModal = null;

function draw() {
  if (state.is_hidden) {
    question.close();
    return host.remove();
  }
  if (!document.body || (!isTopFrame && !state.is_pointing && !host.isConnected)) return;
  if (!host.isConnected) {
    const style = new CSSStyleSheet();
    style.replaceSync(LAYER_STYLE);
    layer.adoptedStyleSheets = [style];
    document.documentElement.append(host);
  }
  if (!state.is_pointing) outline.togglePopover(false);
  if (!isTopFrame) return;
  drawBar();
  raise(bar);
  drawQuestion();
}

onState = (latest) => {
  state = latest || state;
  draw();
};

// The bar moves aside for a toast or a banner, which apps like to put in the same place.
function makeRoom() {
  if (!bar.checkVisibility() || bar.matches(':hover')) return;
  forget();
  const { left, width, height } = bar.getBoundingClientRect();
  const fromEdge = (distance) => state.is_at_top ? distance : innerHeight - distance;
  const under = [.1, .5, .9].flatMap((across) =>
    [15, height].flatMap((distance) => document.elementsFromPoint(left + width * across, fromEdge(distance))));
  const pinned = under.filter((element) => element !== host && styleOf(element).position === 'fixed').map(rectOf);
  const reaches = pinned.map(({ top, bottom }) => state.is_at_top ? bottom : innerHeight - top).filter((reach) => reach < MOST_ROOM);
  bar.style.translate = `0 ${Math.max(0, ...reaches) * (state.is_at_top ? 1 : -1)}px`;
}

function keepUp() {
  listen();
  makeRoom();
  const modal = document.querySelector(':modal');
  if ((isTopFrame && !host.isConnected) || modal !== topModal) draw();
  topModal = modal;
  later(keepUp, UPKEEP_MS);
}

function command(name) {
  endEntry();
  if (name === 'check') onState({ ...state, is_pointing: !state.is_pointing });
  const text = question.open ? question.querySelector('input')?.value ?? '' : '';
  tellOfInput({ ...moment(), kind: 'command', name, text });
}

const isUnder = ({ clientX: x, clientY: y }, element) =>
  encloses(element.getBoundingClientRect(), { left: x, right: x, top: y, bottom: y }) && element.checkVisibility();

// Whether the pointer went down on the layer, so that the rest of that press is the layer's too.
let ownsPress = false;

// A modal dialog of the app makes the bar inert, so its buttons are found by their places.
on(POINTER_EVENTS, (event) => {
  if (event.type === 'pointerdown') {
    const isOnBar = isUnder(event, bar);
    ownsPress = question.open || isOnBar || state.is_pointing;
    if (state.is_pointing && !isOnBar) pointAt(targetOf(event));
  }
  const isByKey = event.type === 'click' && !event.detail;
  if (!question.open && (!ownsPress || isByKey)) return;
  event.stopImmediatePropagation();
  // The focus stays in the app, except in a question.
  if (!question.open && !event.type.startsWith('touch')) event.preventDefault();
  const buttons = [...(question.open ? question : bar).querySelectorAll('button')];
  const pressed = isByKey ? layer.activeElement : event.type === 'pointerup' && buttons.find((each) => isUnder(event, each));
  if (pressed?.dataset?.command) command(pressed.dataset.command);
});

on(KEY_EVENTS, (event) => {
  const isKeyDown = event.type === 'keydown';
  const shortcut = isKeyDown && event.ctrlKey && event.shiftKey && SHORTCUTS[event.code];
  const endsPointing = isKeyDown && event.key === 'Escape' && state.is_pointing;
  const isForLayer = question.open || event.target === host || event.relatedTarget === host;
  if (!(shortcut || endsPointing || isForLayer)) return;
  event.stopImmediatePropagation();
  const isAnswer = isKeyDown && event.key === 'Enter' && !event.isComposing && layer.activeElement?.localName === 'input';
  const name = question.open
    ? (isAnswer && state.question.choices[0].command) || (isKeyDown && event.key === 'Escape' && 'cancel')
    : shortcut || (endsPointing && 'check');
  if (!name) return;
  event.preventDefault();
  command(name);
});

function pointAt(target) {
  endEntry();
  onState({ ...state, is_pointing: false });
  const label = closest(target, (outer) => outer.localName === 'label');
  tellOfInput({ ...moment(), ...approachTo(target), kind: 'pointing', labelled: idsOf(label?.control) });
  forgetApproach();
}

on('pointermove', (event) => {
  const target = targetOf(event);
  if (!state.is_pointing || !host.isConnected) return;
  const { x, y, width, height } = rectOf(target);
  Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  outline.togglePopover(target !== host);
});

on('pointerout', (event) => {
  const hasLeftFrame = !event.relatedTarget || /^i?frame$/.test(event.relatedTarget.localName);
  if (hasLeftFrame && host.isConnected) outline.togglePopover(false);
});

on('DOMContentLoaded', draw);
