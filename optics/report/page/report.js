// What any page with rows and pictures needs. search.js, tests.js and chart.js follow it in the same script.
'use strict';
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function inLocalTime(moment) {
  const date = new Date(moment);
  return isNaN(date) ? '' : date.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

// Opens whatever hides the element, and gives the folds that it opened.
function unfold(element) {
  const opened = [];
  for (let inner = element; inner.parentElement; inner = inner.parentElement) {
    const fold = inner.parentElement;
    if (fold.matches('details:not([open])') && !inner.matches('summary')) {
      fold.open = true;
      opened.push(fold);
    }
  }
  return opened;
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  // Only a secure origin has a clipboard. Elsewhere the command is left selected.
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  button.textContent = copied ? 'Copied' : 'Selected';
  setTimeout(() => { button.textContent = 'Copy'; }, 1500);
}

function enlarge(image) {
  Object.assign(one('#zoom img'), { src: image.src, alt: image.alt });
  one('#zoom').showModal();
}

function sayMissing(image) {
  const file = decodeURIComponent(image.getAttribute('src'));
  const textContent = `This picture is not in this copy of the report. Look for ${file} in the run's folder.`;
  image.closest('.picture')?.replaceWith(make('p', { className: 'absent soft', textContent }));
}

function switchTheme() {
  const page = document.documentElement.style;
  const dark = page.colorScheme ? page.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  page.colorScheme = dark ? 'light' : 'dark';
}

// The row that has the focus, or else the last one before the focus.
function placeOfFocus(rows, focus) {
  return rows.findLastIndex((row) => row === focus || row.compareDocumentPosition(focus) & Node.DOCUMENT_POSITION_FOLLOWING);
}

function move(by) {
  const rows = all('.test:not([hidden]) > summary');
  // A browser that opens a link to a row takes the focus off that row again.
  const linked = document.activeElement === document.body ? one('.test:target:not([hidden]) > summary') : null;
  const focus = linked ?? document.activeElement;
  const here = placeOfFocus(rows, focus);
  const isBetweenRows = !focus.closest('.test');
  const next = isBetweenRows && by < 0 ? here : here + by;
  const row = rows[Math.max(0, Math.min(rows.length - 1, next))];
  if (!row) return;
  unfold(row);
  row.focus();
}

addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (target.closest('#zoom')) one('#zoom').close();
  else if (button?.matches('.copy')) copy(button);
  else if (button?.matches('.picture')) enlarge(button.firstElementChild);
  else if (button?.matches('#theme')) switchTheme();
});

addEventListener('keydown', (event) => {
  const action = { '/': () => one('#search')?.focus(), j: () => move(1), k: () => move(-1) }[event.key];
  if (!action || event.target.matches('input') || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

// A picture that is used twice is in the file once.
const sources = new Map(all('img[data-picture][src]').map((image) => [image.dataset.picture, image.src]));
for (const image of all('img[data-picture]:not([src])')) image.src = sources.get(image.dataset.picture);

addEventListener('error', ({ target }) => target.matches?.('img[data-picture]') && sayMissing(target), true);
for (const image of all('img[data-picture]:not([src^="data:"])')) {
  if (image.complete && !image.naturalWidth) sayMissing(image);
}

one('#theme').hidden = false;
for (const time of all('time')) time.textContent = inLocalTime(time.dateTime) || time.textContent;
