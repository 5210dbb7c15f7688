// Follows report.js in the same script. One item is open at a time, and it is read anew whenever it opens.
const STOPPED = 'Optics does not answer. If it was stopped, run optics review again and use the new address.';
const MOST_LINES = 4;
let isBusy = false;

const items = (within = 'main') => all(`${within} [data-key]`);
const bodyOf = (item) => item.querySelector('.body');

function say(lines, isDone) {
  const shown = lines.slice(0, MOST_LINES);
  if (lines.length > MOST_LINES) shown.push(`The terminal has ${lines.length - MOST_LINES} more.`);
  const [region, other] = isDone ? ['#done', '#refused'] : ['#refused', '#done'];
  one(other).replaceChildren();
  one(region).replaceChildren(...shown.map((textContent) => make('p', { textContent })));
}

async function ask(path, options) {
  const reply = await fetch(path, options).catch(() => null);
  if (reply && (reply.ok || reply.status === 404)) return reply;
  say([STOPPED], false);
  return null;
}

async function load(item) {
  const loading = (item.loading = Symbol());
  const reply = await ask(`items/${item.dataset.key}`);
  const html = await reply?.text();
  if (item.loading !== loading || !item.open || !item.isConnected) return;
  if (reply?.ok) {
    bodyOf(item).innerHTML = html;
    reveal(item);
    // Pictures make it taller.
    await Promise.allSettled([...item.querySelectorAll('img')].map((image) => image.decode()));
    reveal(item);
  } else if (reply) {
    await showWithout(item);
  } else {
    item.open = false;
  }
}

function reveal(item) {
  if (item.firstElementChild === document.activeElement) item.scrollIntoView({ block: 'nearest' });
}

async function showWithout(item) {
  const reply = await ask('listing');
  if (!reply) return;
  showListing(await reply.text(), item, false);
  say([`${item.dataset.name} has changed, or been decided, since this list was made. This is the list now.`], false);
}

// After a decision the next item opens. After a refusal it is the same one again, or what has taken its place.
function showListing(html, last, isDone) {
  const test = last.closest('[data-test]')?.dataset.test;
  const earlier = items('#decisions');
  const later = earlier.slice(earlier.indexOf(last) + 1).map((item) => item.dataset.key);
  one('main').innerHTML = html;
  const waiting = items('#decisions');
  const same = items().find((item) => item.dataset.key === last.dataset.key);
  const isNew = (item) => !earlier.some((old) => old.dataset.key === item.dataset.key);
  const renewed = waiting.find((item) => isNew(item) && item.dataset.name === last.dataset.name);
  const next = waiting.find((item) => later.includes(item.dataset.key)) ?? waiting[0];
  show(test === undefined && isDone ? next : same ?? renewed ?? next);
}

// The focus goes to the row and never to a button, so that one more Enter decides nothing.
function show(item) {
  if (!item) return one('h1').focus();
  unfold(item);
  item.open = true;
  item.firstElementChild.focus();
}

async function decide(button) {
  if (isBusy) return;
  isBusy = true;
  const item = button.closest('[data-key]');
  item.setAttribute('aria-busy', 'true');
  const reply = await ask('decide', { method: 'POST', body: button.dataset.ticket });
  const outcome = await reply?.json().catch(() => null);
  item.removeAttribute('aria-busy');
  isBusy = false;
  if (!outcome) return;
  showListing(outcome.listing, item, outcome.done);
  say(outcome.lines, outcome.done);
}

addEventListener('toggle', ({ target }) => {
  if (!target.matches('[data-key]')) return;
  bodyOf(target).replaceChildren();
  if (!target.open) return;
  for (const other of items()) other.open = other === target;
  load(target);
}, true);

addEventListener('click', (event) => {
  if (event.target.closest('summary')) for (const region of all('#said > div')) region.replaceChildren();
  const button = event.target.closest('[data-ticket]');
  // The second click of a double click could land on the next item's button.
  if (button && event.detail <= 1) decide(button);
});

addEventListener('keydown', (event) => {
  if (event.repeat && event.key === 'Enter') event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !['a', 'r'].includes(event.key)) return;
  const button = event.target.closest('.alternative, [data-key][open]')?.querySelector(`[aria-keyshortcuts="${event.key}"]`);
  if (!button) return;
  event.preventDefault();
  decide(button);
});

show(items('#decisions')[0]);
