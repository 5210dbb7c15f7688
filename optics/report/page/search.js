// Finding words in a test's row, and marking them there.
// These parts tell of the report or of the whole page, so they would make nearly every test a match.
const NOT_SEARCHED = '.trend, .history, .source, .took, .absent, .command, dt, a[href^="#"]';
const searchedTexts = new Map();

function textNodesOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (node.nodeType === Node.TEXT_NODE) return NodeFilter.FILTER_ACCEPT;
    return node.matches(NOT_SEARCHED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

function holds(test, terms) {
  if (terms.length && !searchedTexts.has(test)) {
    searchedTexts.set(test, textNodesOf(test).map((node) => node.data).join('').toLowerCase());
  }
  return terms.every((term) => searchedTexts.get(test).includes(term));
}

function markTerms(test, terms) {
  const escaped = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const anyTerm = new RegExp(`(${escaped.sort((a, b) => b.length - a.length).join('|')})`, 'i');
  for (const node of textNodesOf(test)) {
    // The pieces at odd places are the matches.
    const pieces = node.data.split(anyTerm);
    if (pieces.length === 1) continue;
    node.replaceWith(...pieces.map((piece, place) => (place % 2 ? make('mark', { className: 'found' }, piece) : piece)));
  }
}

function removeMarks() {
  for (const mark of all('mark.found')) {
    const parent = mark.parentElement;
    mark.replaceWith(mark.textContent);
    parent.normalize();
  }
}

// The marks inside a row, without those of the terms that its name has already shown.
function marksToShow(test) {
  const name = test.querySelector('.name b').textContent.toLowerCase();
  const marks = [...test.querySelectorAll('.body mark.found')];
  return marks.filter((mark) => !name.includes(mark.textContent.toLowerCase()));
}
