// What an element is: its role, its accessible name and its state.

const TAG_ROLES = {
  article: 'article', aside: 'complementary', button: 'button', dialog: 'dialog', fieldset: 'group', footer: 'contentinfo',
  form: 'form', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  header: 'banner', img: 'img', li: 'listitem', main: 'main', menu: 'list', nav: 'navigation', ol: 'list',
  option: 'option', output: 'status', p: 'paragraph', progress: 'progressbar', section: 'region', summary: 'button',
  svg: 'img', table: 'table', td: 'cell', textarea: 'textbox', th: 'columnheader', tr: 'row', ul: 'list',
};
const INPUT_ROLES = {
  button: 'button', checkbox: 'checkbox', color: 'button', file: 'button', hidden: '', image: 'button',
  number: 'spinbutton', radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
};
const PRESSED_ROLES = new Set([
  'button', 'checkbox', 'combobox', 'link', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'radio',
  'slider', 'switch', 'tab', 'treeitem',
]);
const NAMED_BY_CONTENT = new Set([...PRESSED_ROLES, 'cell', 'columnheader', 'heading', 'rowheader', 'tooltip']);
for (const role of ['combobox', 'slider']) NAMED_BY_CONTENT.delete(role);
const TYPED_ROLES = new Set(['textbox', 'searchbox', 'spinbutton', 'slider']);
const FIELD_TAGS = new Set(['input', 'select', 'textarea']);

const inputRole = (element) => INPUT_ROLES[element.type] ?? 'textbox';
const isEditingHost = (element) => element.isContentEditable === true && !parentOf(element)?.isContentEditable;

const CODE_EDITOR = '.monaco-editor[role=code], .CodeMirror, .ace_editor, .cm-content';
const CODE_LINE = '.view-line, .CodeMirror-line, .ace_line, .cm-line';
const isCodeEditor = (element) => element.localName === 'div' && Element.prototype.matches.call(element, CODE_EDITOR);

// The lines that a code editor has drawn. It reuses them as it scrolls, so the page has them in any order.
function linesOf(editor) {
  const lines = [...editor.querySelectorAll(CODE_LINE)].sort((one, other) => rectOf(one).top - rectOf(other).top);
  return lines.map((line) => line.textContent.replaceAll('\u00a0', ' ').replace(NO_WIDTH, '')).join('\n');
}

// A date or a time that is typed in parts.
const isSegmented = (element) => attributeOf(element, 'role') === 'group' && !element.querySelector('[role=group]')
  && element.querySelectorAll('[role=spinbutton]:not(input)').length > 1;

const roleOf = memoized((element) => {
  if (isCodeEditor(element)) return 'textbox';
  const declared = attributeOf(element, 'role')?.trim().split(/\s+/)[0].toLowerCase();
  if (declared && declared !== 'none' && declared !== 'presentation') return declared;
  const tag = element.localName;
  if (tag === 'a' || tag === 'area') return attributeOf(element, 'href') === null ? '' : 'link';
  if (tag === 'input') return inputRole(element);
  if (tag === 'select') return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  return isEditingHost(element) ? 'textbox' : Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : '';
});

function isEditable(element) {
  if (element.localName === 'input') return TYPED_ROLES.has(inputRole(element));
  if (element.localName === 'textarea') return !element.closest(CODE_EDITOR);
  return isEditingHost(element) || isCodeEditor(element) || isSegmented(element);
}

// React gives an empty handler to each element that it draws an app or a popup into.
const isReactContainer = (element) => Object.keys(element).some((key) => key.startsWith('_reactListening'));

// These hear the clicks on what they hold, and nobody presses one as a whole.
const HOLDING_ROLES = new Set(['alertdialog', 'dialog', 'form', 'main', 'menu', 'navigation', 'tabpanel']);

function isClickable(element) {
  if (isPageRoot(element)) return false;
  if (PRESSED_ROLES.has(roleOf(element)) || ['a', 'select'].includes(element.localName)) return true;
  if (element.onclick && !isReactContainer(element) && !HOLDING_ROLES.has(roleOf(element))) return true;
  if (element.localName === 'label' && element.control) return false;
  return styleOf(element).cursor === 'pointer' && styleOf(parentOf(element)).cursor !== 'pointer';
}

const isDisabled = (element) => Element.prototype.matches.call(element, ':disabled');

const blocksContents = memoized((element) => {
  if (attributeOf(element, 'aria-disabled') === 'true' || attributeOf(element, 'inert') !== null) return true;
  // A disabled fieldset disables its fields, which say so themselves, and not its links.
  if (element.localName !== 'fieldset' && isDisabled(element)) return true;
  const parent = parentOf(element);
  return !!parent && blocksContents(parent);
});

const isEnabled = (element) => !blocksContents(element) && !isDisabled(element);

function checkedOf(element) {
  // A library that draws a switch may cancel the click on its field, and keep only `aria-checked` up to date.
  const isDrawnSwitch = roleOf(element) === 'switch' && element.hasAttribute('aria-checked') && !rectOf(element).width;
  if (isToggle(element) && !isDrawnSwitch) return element.checked;
  const declared = attributeOf(element, 'aria-checked') ?? attributeOf(element, 'aria-pressed');
  return declared === null ? null : declared === 'true';
}

function isPassword(element) {
  if (element.localName !== 'input') return false;
  if (element.type === 'password') return true;
  // Lists and search fields say `new-password` only to keep the browser's suggestions away.
  const suggests = ['combobox', 'searchbox'].includes(roleOf(element)) || /list|both/.test(attributeOf(element, 'aria-autocomplete'));
  return !suggests && /(current|new)-password/.test(attributeOf(element, 'autocomplete') || '');
}

function valueOf(element) {
  if (isPassword(element) || isToggle(element) || isButtonInput(element)) return '';
  if (element.localName === 'select') return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (isCodeEditor(element)) return linesOf(element);
  if (isEditingHost(element)) return element.innerText;
  return FIELD_TAGS.has(element.localName) ? element.value : '';
}

// Only a picture is replaced by its `alt`. On any other tag the attribute shows nowhere, so the content comes first.
const isPicture = (element) => ['img', 'area', 'input'].includes(element.localName);

// What an element adds to the name of another, which holds it or refers to it.
function spokenName(element) {
  const label = attributeOf(element, 'aria-label');
  if (label?.trim()) return label;
  const alt = attributeOf(element, 'alt');
  if (alt && isPicture(element)) return alt;
  const text = spokenText(element);
  return alt && !text.trim() ? alt : text;
}

// What a screen reader would say for the content, which includes pictures' descriptions and text parked off screen.
function spokenText(element) {
  if (element.localName === 'option' && attributeOf(element, 'label')) return element.label;
  const hiddenItself = !isLaidOut(element);
  let text = element.localName === 'svg' ? element.querySelector('title')?.textContent || '' : '';
  for (const node of contentsOf(element)) {
    if (text.length > CONTAINER_TEXT * 2) break;
    if (node.nodeType === Node.TEXT_NODE) text += node.data.replace(/\s+/g, ' ');
    if (node.nodeType !== Node.ELEMENT_NODE || NEVER_RENDERED.has(node.localName)) continue;
    if (FIELD_TAGS.has(node.localName) || attributeOf(node, 'aria-hidden') === 'true') continue;
    if (!hiddenItself && (!isLaidOut(node) || styleOf(node).visibility !== 'visible')) continue;
    const inner = spokenName(node);
    text += flowsInline(node) && node.localName !== 'img' ? inner : ` ${inner} `;
  }
  return text;
}

// `element.labels` searches the whole document each time, so the labels are indexed once.
const labelsIn = memoized((root) => {
  const labels = new Map();
  for (const label of root.querySelectorAll('label')) {
    if (label.control) labels.set(label.control, [...labels.get(label.control) || [], label]);
  }
  return labels;
});

const labelOf = memoized((element) => {
  const hiddenField = isCodeEditor(element) && element.querySelector('.native-edit-context, textarea');
  if (hiddenField) return labelOf(hiddenField) || tidy(attributeOf(hiddenField, 'aria-label') || '');
  const ids = attributeOf(element, 'aria-labelledby')?.split(/\s+/) || [];
  const named = ids.map((id) => element.getRootNode().getElementById?.(id)).filter(Boolean);
  const labelable = FIELD_TAGS.has(element.localName) || ['button', 'output'].includes(element.localName);
  const labels = labelable && !named.length ? labelsIn(element.getRootNode()).get(element) || [] : [];
  const texts = [...named.map(spokenName), ...labels.map(spokenText)];
  return texts.length ? cut(tidy(texts.join(' ')), CONTAINER_TEXT) : '';
});

// A label without the links and buttons in it, as "Due date" for "Due date <a>Clear</a>".
function labelWithoutControls(field) {
  const [label] = labelsIn(field.getRootNode()).get(field) || [];
  const words = label?.querySelector('a, button') ? ownTextOf(label) : '';
  return words && labelOf(field).startsWith(words) && !isToggle(field) ? words : '';
}

// The words that lead up to a field with no label, as in `Town: <input>`, or that follow a checkbox.
const bareCaptionOf = memoized((element) => {
  if (!FIELD_TAGS.has(element.localName) || isButtonInput(element)) return '';
  if (labelOf(element)) return labelWithoutControls(element);
  const side = isToggle(element) ? 'nextSibling' : 'previousSibling';
  const isAlone = !element.parentNode.textContent.replace(element.textContent, '').trim() && element.parentNode.childElementCount === 1;
  for (let node = (isAlone ? element.parentNode : element)[side], breaks = 0; node; node = node[side]) {
    const hasWords = /[\p{L}\p{N}]/u.test(node.textContent);
    if (node.nodeType === Node.TEXT_NODE && hasWords) return isSeen(node.parentElement || element) ? cut(tidy(node.data), CONTAINER_TEXT) : '';
    if (node.nodeType !== Node.ELEMENT_NODE || node.type === 'hidden') continue;
    // A caption may stand on the line above its field.
    if (node.localName === 'br' ? isToggle(element) || ++breaks > 1 : hasWords || !flowsInline(node) || node.querySelector('input, select, textarea')) break;
  }
  return '';
});

function isNamedByContent(element, name) {
  const given = ['aria-label', 'alt', 'title', 'placeholder'].map((attribute) => attributeOf(element, attribute));
  if (element.localName === 'svg') given.push(element.querySelector('title')?.textContent);
  return !!name && !isButtonInput(element) && !given.some((text) => text && tidy(text) === name);
}

function nameOf(element, clickable) {
  const attribute = (name) => tidy(attributeOf(element, name) || '');
  const byContent = element.localName === 'svg' || NAMED_BY_CONTENT.has(roleOf(element)) || (clickable && !roleOf(element));
  const content = () => {
    if (FIELD_TAGS.has(element.localName)) return isButtonInput(element) ? tidy(fieldText(element)) : '';
    return byContent ? cut(tidy(spokenText(element)), CONTAINER_TEXT) : '';
  };
  return (attribute('aria-labelledby') && labelOf(element)) || attribute('aria-label') || labelOf(element)
    || (isPicture(element) && attribute('alt')) || content() || attribute('alt') || attribute('title') || attribute('placeholder');
}
