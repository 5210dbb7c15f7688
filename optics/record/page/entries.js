// An entry: all that is typed into one field, or into the boxes of one code, with no other input in between.

const HIGHEST_SLIDER_FRAME = 4;

const isSlider = (element) => roleOf(element) === 'slider';

function fieldAround(element) {
  const whole = closest(element, (outer) => isCodeEditor(outer) || isSegmented(outer));
  const field = whole || closest(element, (outer) => isEditable(outer) || isSlider(outer) || outer.type === 'color');
  return field && !field.readOnly ? field : null;
}

function sliderValue(slider) {
  const spoken = attributeOf(slider, 'aria-valuetext');
  if (spoken && !Number.isNaN(Number(spoken))) return spoken;
  return slider.localName === 'input' ? slider.value : attributeOf(slider, 'aria-valuenow') ?? '';
}

function slidersNear(element) {
  for (let height = 0; element && height <= HIGHEST_SLIDER_FRAME; height++, element = parentOf(element)) {
    const sliders = [element, ...element.querySelectorAll('[role=slider], input[type=range]')].filter(isSlider);
    if (sliders.length) return sliders;
  }
  return [];
}

// A date's segments, with the signs that the page has between them.
function segmentsText(field) {
  const segments = [...field.querySelectorAll('[role=spinbutton]')];
  const range = new Range();
  range.setStartBefore(segments[0]);
  range.setEndAfter(segments.at(-1));
  const shown = tidy(range.toString());
  const texts = segments.map((segment) => tidy(segment.textContent));
  return wordsIn(shown).length === texts.length ? shown : texts.join(' ');
}

// `innerText` puts an empty line between two paragraphs, where the person pressed Enter once.
function richText(field) {
  const hasOnlyBlocks = field.childElementCount === field.childNodes.length && ![...field.children].some(flowsInline);
  const lines = (hasOnlyBlocks ? [...field.children] : [field]).map((block) => (block.innerText ?? '').replace(/\n$/, ''));
  return lines.join('\n').replaceAll('\u00a0', ' ').replace(/\n+$/, '');
}

function textIn(field) {
  if (isSlider(field)) return sliderValue(field);
  if (isSegmented(field)) return segmentsText(field);
  if (isCodeEditor(field)) return linesOf(field);
  return FIELD_TAGS.has(field.localName) ? field.value : richText(field);
}

// A field that has hidden its text once still holds a password when a button shows that text.
const passwordFields = new WeakSet();

function holdsPassword(field) {
  if (isPassword(field) || (styleOf(field).webkitTextSecurity ?? 'none') !== 'none') passwordFields.add(field);
  return passwordFields.has(field);
}

const isReplacedByTyping = (field) => !field.value || (field.selectionStart === 0 && field.selectionEnd === field.value.length);

class TypedEntry {
  constructor(field, facts = { ...moment(), ...approachTo(field) }) {
    this.fields = [field];
    this.facts = { ...facts, kind: 'entry', is_password: holdsPassword(field) };
    this.told = textIn(field);
    // The characters, while they have only been added one after another. A page may reformat them, or take them away.
    this.keys = field.localName === 'input' && takesKeys(field) && isReplacedByTyping(field) ? '' : null;
    forgetApproach();
  }

  takesIn(field) {
    const isNextBox = partLength(field) && partLength(this.fields.at(-1));
    if (isNextBox && !this.fields.includes(field)) this.fields.push(field);
    return this.fields.includes(field);
  }

  // `added` is null for any other change, such as a deletion or a move of the caret.
  note(added) {
    this.keys = added === null || this.keys === null ? null : this.keys + added;
  }

  report() {
    forget();
    const text = this.keys || this.fields.map(textIn).join('');
    const isUnchanged = text === this.told && (this.isTold || !this.keys);
    if (isUnchanged) return;
    Object.assign(this, { told: text, isTold: true });
    tellOfInput({ ...this.facts, text });
  }
}

let entry = null;
let isKeyBeingTyped = false;

function entryIn(field) {
  if (!entry?.takesIn(field)) {
    endEntry();
    entry = new TypedEntry(field);
  }
  return entry;
}

function endEntry() {
  // A field that the page has emptied or removed since says nothing about what was typed.
  if (entry?.fields.every((field) => field.isConnected && textIn(field))) entry.report();
  entry = null;
}

function reportSoon() {
  const current = entry;
  later(() => { if (entry && entry === current) entry.report(); });
}

function typeKey(field, added) {
  entryIn(field).note(added);
  isKeyBeingTyped = true;
  reportSoon();
}

on('keyup', () => { isKeyBeingTyped = false; });

on('paste', (event) => {
  const field = fieldAround(targetOf(event));
  if (field) typeKey(field, event.clipboardData.getData('text/plain'));
});

on('beforeinput', (event) => {
  const field = fieldAround(targetOf(event));
  if (!field) return tell({ kind: 'unreadable field' });
  if (!isKeyBeingTyped) entryIn(field).note(event.inputType === 'insertText' ? event.data : null);
});

on('input', (event) => {
  const field = fieldAround(targetOf(event));
  if (!field) return;
  // A picker or the browser's autofill has changed it already.
  if (!entry?.takesIn(field)) Object.assign(entryIn(field), { told: null, keys: null });
  if (entry.keys) entry.report();
  reportSoon();
});

on('focusin', (event) => { holdsPassword(targetOf(event)); });
on('pagehide', endEntry);
