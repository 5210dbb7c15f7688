// Sorting keys into typing, presses of the control that has the focus, and keys of their own.

const MODIFIERS = { ctrlKey: 'Ctrl', metaKey: 'Cmd', altKey: 'Alt', shiftKey: 'Shift' };
const KEYS_OF_NO_STEP = /^(Control|Meta|Alt|AltGraph|Shift|CapsLock|NumLock|F5|F11|F12)$/;
const EDITING_KEYS = /^(Backspace|Delete|Home|End|ArrowLeft|ArrowRight|Insert|Dead|Process|Unidentified)$/;
const VERTICAL_KEYS = /^(ArrowUp|ArrowDown|PageUp|PageDown)$/;
const PRESSED_BY = { Enter: /^(button|link|tab|option|treeitem|menuitem.*)$/, ' ': /^(button|checkbox|radio|switch|tab|option|menuitem.*)$/ };

// Windows reports AltGr as Ctrl and Alt.
const isChord = (event) => (event.ctrlKey && !event.altKey) || event.metaKey;
const isCharacter = (event) => [...event.key].length === 1 && !isChord(event) && !event.isComposing;

function chordOf(event) {
  const held = Object.keys(MODIFIERS).filter((name) => event[name]).map((name) => MODIFIERS[name]);
  const key = event.key === ' ' ? 'Space' : event.key;
  return isCharacter(event) && !event.altKey ? key : [...held, key].join('+');
}

const takesLines = (field) => field.localName !== 'input' && !isSegmented(field) && !isSlider(field);

function editsField(event, field) {
  if (event.isComposing) return true;
  if (VERTICAL_KEYS.test(event.key)) return field.localName !== 'input' || field.type === 'number' || !takesKeys(field);
  if (event.key === 'Tab') return isCodeEditor(field);
  // In an empty field it may take back the tag before it.
  if (event.key === 'Backspace' && !textIn(field)) return false;
  return EDITING_KEYS.test(event.key) || (isChord(event) && /^[acxyz]$/i.test(event.key));
}

let lastKeyMoment = null;

function keyFacts(event) {
  // Reading the screen for each repeat of a key that is held would stall the page.
  if (!event.repeat || !lastKeyMoment) lastKeyMoment = moment();
  return { ...lastKeyMoment, began: Date.now() / 1000, kind: 'key', key: chordOf(event), target: idsOf(targetOf(event)) };
}

function tellOfKey(facts, followReaction) {
  tellOfInput(facts);
  followReaction();
  forgetApproach();
}

// An editor may draw a new line only in its next frame.
function enterInCode(field, before, tellOfEnter) {
  const typed = entry;
  requestAnimationFrame(() => later(() => {
    forget();
    if (entry !== typed) return;
    if (field.isConnected && textIn(field) !== before && textIn(field)) return reportSoon();
    tellOfEnter();
  }));
}

// Enter breaks the line in most fields of several lines, and sends the text in some.
function enterInLines(event, field) {
  const content = () => field.value ?? field.innerHTML;
  const typed = entryIn(field);
  typed.report();
  const [before, text, facts, followReaction] = [content(), textIn(field), keyFacts(event), watchReaction(field)];
  const tellOfEnter = () => {
    entry = null;
    tellOfKey(facts, followReaction);
  };
  if (isCodeEditor(field)) return enterInCode(field, text, tellOfEnter);
  afterListeners(event, () => {
    forget();
    const hasSent = event.defaultPrevented && (content() === before || !textIn(field).trim());
    if (hasSent) tellOfEnter();
    else reportSoon();
  });
}

// Whether the key is a part of the field's entry.
function isTypedInto(field, event) {
  const isPaste = isChord(event) && event.key.toLowerCase() === 'v';
  if (isCharacter(event)) typeKey(field, event.key);
  else if (editsField(event, field)) typeKey(field, null);
  else if (event.key === 'Enter' && takesLines(field) && !isChord(event)) enterInLines(event, field);
  else return isPaste;
  return true;
}

on('keydown', (event) => {
  const target = targetOf(event);
  if (!event.key || KEYS_OF_NO_STEP.test(event.key)) return;
  const field = fieldAround(target);
  if (field && isTypedInto(field, event)) return;
  if (target.localName === 'select' && event.key !== 'Tab') return;
  endEntry();
  const pressesTarget = !field && !isChord(event) && PRESSED_BY[event.key]?.test(roleOf(target));
  if (pressesTarget && !target.hasAttribute('aria-activedescendant')) {
    tellOfPress({ facts: { ...pressFacts(target), gesture: 'key' }, followReaction: watchReaction(target) });
  } else {
    tellOfKey(keyFacts(event), watchReaction(target));
  }
});

// An arrow key chooses the next radio button, with a click that no pointer has made.
on('click', (event) => {
  const radio = targetOf(event);
  const isByArrow = radio.type === 'radio' && !event.detail && !event.pointerType && isArrowDown;
  if (isByArrow) tellOfInput({ ...pressFacts(radio), gesture: 'key' });
});

let isArrowDown = false;
on('keydown keyup', (event) => { isArrowDown = event.type === 'keydown' && !!event.key?.startsWith('Arrow'); });
