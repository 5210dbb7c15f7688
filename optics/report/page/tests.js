// The list of tests: its filters, its search, and links to its rows.
// Opening more rows than this at each key would make typing slow. The others are marked when they are opened.
const MOST_OPENED = 10;
const tests = all('#tests > .test');
const search = one('#search');
const tags = new Set();
const marked = new Set();
let outcome = '';
let openedBySearch = [];

const searchTerms = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);
const shownTests = () => tests.filter((test) => !test.hidden);

function isTagged(test) {
  return !tags.size || (test.dataset.tags ?? '').split(' ').some((tag) => tags.has(tag));
}

function filter() {
  const terms = searchTerms();
  for (const test of tests) test.hidden = !(test.dataset.outcomes.includes(outcome) && isTagged(test) && holds(test, terms));
  const shown = shownTests();
  one('#shown').textContent = shown.length < tests.length ? `${shown.length} of ${tests.length}` : '';
  one('#show-all').hidden = shown.length === tests.length;
  one('#nothing').hidden = shown.length > 0;
  for (const tile of all('[data-show]')) tile.setAttribute('aria-pressed', tile.dataset.show === outcome);
  for (const button of all('[data-tag]')) button.setAttribute('aria-pressed', tags.has(button.dataset.tag));
  forgetMatches();
  shown.slice(0, MOST_OPENED).forEach(showMatches);
  shown.filter((test) => test.open).forEach(showMatches);
}

function showMatches(test) {
  const terms = searchTerms();
  if (!terms.length || marked.has(test)) return;
  marked.add(test);
  markTerms(test, terms);
  openedBySearch.push(...marksToShow(test).flatMap(unfold));
}

function forgetMatches() {
  removeMarks();
  marked.clear();
  for (const fold of openedBySearch) fold.open = false;
  openedBySearch = [];
}

function filterAndScroll() {
  filter();
  const first = shownTests()[0]?.firstElementChild ?? one('#nothing');
  const { top, bottom } = first.getBoundingClientRect();
  const roomForRows = innerHeight / 4;
  if (top < 0 || bottom > innerHeight - roomForRows) one('#listing').scrollIntoView();
}

function clearFilters() {
  outcome = '';
  tags.clear();
  search.value = '';
  filter();
}

function goToFirstMatch() {
  const [test] = shownTests();
  search.blur();
  test?.firstElementChild.focus();
  if (test) marksToShow(test)[0]?.scrollIntoView({ block: 'nearest' });
}

function openLinkedRow() {
  const row = document.getElementById(location.hash.slice(1));
  if (!row?.matches('.test')) return;
  if (row.hidden) clearFilters();
  row.open = true;
  row.firstElementChild.focus({ preventScroll: true });
  row.scrollIntoView();
}

function pressFilter({ target }) {
  const button = target.closest('[data-show], [data-tag], #show-all');
  if (!button) return;
  const { show, tag } = button.dataset;
  if (show !== undefined) outcome = show === outcome ? '' : show;
  else if (tag === undefined) clearFilters();
  else if (!tags.delete(tag)) tags.add(tag);
  filterAndScroll();
}

if (search) {
  addEventListener('click', pressFilter);
  search.addEventListener('input', filterAndScroll);
  search.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    // Or the same key would go on to close the row.
    event.preventDefault();
    goToFirstMatch();
  });
  one('#tests').addEventListener('toggle', ({ target }) => target.matches('.test[open]') && showMatches(target), true);
}
addEventListener('hashchange', openLinkedRow);
openLinkedRow();
