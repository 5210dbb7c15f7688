'use strict';
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const tests = all('#tests > .test');
const search = one('#search');
const words = new Map();
let outcome = '';
const tags = new Set();

function holds(test, terms) {
  if (terms.length && !words.has(test)) words.set(test, test.textContent.toLowerCase());
  return terms.every((term) => words.get(test).includes(term));
}

function isTagged(test) {
  return !tags.size || (test.dataset.tags ?? '').split(' ').some((tag) => tags.has(tag));
}

function filter() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const test of tests) test.hidden = !(test.dataset.outcomes.includes(outcome) && isTagged(test) && holds(test, terms));
  const shown = tests.filter((test) => !test.hidden).length;
  one('#shown').textContent = shown < tests.length ? `${shown} of ${tests.length}` : '';
  one('#nothing').hidden = shown > 0;
  for (const tile of all('[data-show]')) tile.setAttribute('aria-pressed', tile.dataset.show === outcome);
}

function choose(tile) {
  outcome = tile.dataset.show === outcome ? '' : tile.dataset.show;
  filter();
  search.scrollIntoView({ block: 'nearest' });
}

function chooseTag(button) {
  const isChosen = !tags.delete(button.dataset.tag);
  if (isChosen) tags.add(button.dataset.tag);
  button.setAttribute('aria-pressed', isChosen);
  filter();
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

function switchTheme() {
  const page = document.documentElement.style;
  const dark = page.colorScheme ? page.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  page.colorScheme = dark ? 'light' : 'dark';
}

function move(by) {
  const rows = all('.test:not([hidden], .rest:not([open]) *) > summary');
  const here = rows.indexOf(document.activeElement.closest('.test')?.firstElementChild);
  rows[Math.max(0, Math.min(rows.length - 1, here + by))]?.focus();
}

addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (target.closest('#zoom')) one('#zoom').close();
  else if (button?.matches('[data-show]') && search) choose(button);
  else if (button?.matches('[data-tag]')) chooseTag(button);
  else if (button?.matches('.copy')) copy(button);
  else if (button?.matches('.picture')) enlarge(button.firstElementChild);
  else if (button?.matches('#theme')) switchTheme();
});

addEventListener('keydown', (event) => {
  const action = { '/': () => search?.focus(), j: () => move(1), k: () => move(-1) }[event.key];
  if (!action || event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

// A picture that is used twice is in the file once.
const sources = new Map(all('img[data-picture][src]').map((image) => [image.dataset.picture, image.src]));
for (const image of all('img[data-picture]:not([src])')) image.src = sources.get(image.dataset.picture);

search?.addEventListener('input', filter);
one('#theme').hidden = false;
const started = new Date(one('time').dateTime);
if (!isNaN(started)) one('time').textContent = started.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
