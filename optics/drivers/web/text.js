// The text that an element shows. `optics/words.py` tidies and folds in the same way.

const CONTAINER_TEXT = 300;
const MATCH_TEXT = 100000;

const tidy = (text) =>
  text.normalize('NFC').replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, '').replace(/\s+/g, ' ').trim();
const fold = (text) => tidy(text).toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

// Cut between words, so that the end of "11 items" never reads as "1 item".
function cut(text, limit) {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit);
  return text.slice(0, space > limit / 2 ? space : limit) + '…';
}

const isButtonInput = (element) => element.localName === 'input' && ['submit', 'button', 'reset'].includes(element.type);

function fieldText(element) {
  if (isButtonInput(element)) return element.value || { submit: 'Submit', reset: 'Reset' }[element.type] || '';
  if (element.localName === 'select' && !element.multiple && element.size <= 1) {
    return element.selectedOptions[0]?.label || '';
  }
  return ['textarea', 'input', 'iframe'].includes(element.localName) ? '' : null;
}

function flowsInline(element) {
  const display = styleOf(element).display;
  return (display === 'inline' || display === 'contents') && element.localName !== 'br' && fieldText(element) === null;
}

const drawsText = (element) => isSeen(element) || (element.localName === 'slot' && isLaidOut(element));

// A hidden element has the text that it would show, so that a failure can say "hidden" and not "missing".
function gather(element, limit, textOfChild) {
  const fixed = fieldText(element);
  if (fixed !== null) return fixed;
  const seen = drawsText(element);
  const folded = element.localName === 'details' && !element.open;
  const ownShown = !seen || (styleOf(element).visibility === 'visible' && !folded);
  let text = '';
  for (const node of contentsOf(element)) {
    if (node.nodeType === Node.TEXT_NODE) {
      if (ownShown) text += node.data.replace(/\s+/g, ' ');
    } else if (node.nodeType === Node.ELEMENT_NODE && !NEVER_RENDERED.has(node.localName)) {
      // An inline element that holds only a space has no box, yet it parts the words around it.
      const inner = !seen || drawsText(node) ? textOfChild(node) : /^\s+$/.test(node.textContent) ? ' ' : '';
      text += flowsInline(node) || (seen && !isLaidOut(node)) ? inner : ` ${inner} `;
    }
    if (text.length > limit * 2 && (text = text.replace(/ +/g, ' ')).length > limit * 2) break;
  }
  return text.replace(/ +/g, ' ').slice(0, limit * 3);
}

const rawShortText = memoized((element) => gather(element, CONTAINER_TEXT, rawShortText));
const rawLongText = memoized((element) => gather(element, MATCH_TEXT, rawLongText));
const shortTextOf = (element) => cut(tidy(rawShortText(element)), CONTAINER_TEXT);
const longTextOf = (element) => cut(tidy(rawLongText(element)), MATCH_TEXT);

const isUnderStrike = memoized((element) => {
  const parent = parentOf(element);
  return styleOf(element).textDecorationLine.includes('line-through') || (!!parent && isUnderStrike(parent));
});

// Whether all of its text is struck out.
const isStruck = memoized((element) => {
  if (!rawShortText(element).trim()) return false;
  if (isUnderStrike(element)) return true;
  const parts = childrenOf(element).filter((child) => drawsText(child) && rawShortText(child).trim());
  return parts.length > 0 && parts.every(isStruck) && !ownTextOf(element);
});

function ownTextOf(element) {
  const fixed = fieldText(element);
  if (fixed !== null) return tidy(fixed);
  let text = '';
  for (const node of contentsOf(element)) text += node.nodeType === Node.TEXT_NODE ? node.data : ' ';
  return text.trim() ? cut(tidy(text), MATCH_TEXT) : '';
}
