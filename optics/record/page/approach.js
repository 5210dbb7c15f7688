// How the person got to an element: by hovering over others, or by scrolling a list until it was drawn.

const SHOWS_ON_HOVER = /^(display|visibility|max-height|left)$/;
const SWITCHES_ON_HOVER = /^(display|visibility)$/;
const SLOWEST_MENU_MS = 1000;
const NEXT_TO = 24; // In pixels.
const LONGEST_TRAIL = 40;

// Since the last input: the elements that the pointer has entered, and the first scroll.
let trail = [];
let scrolled = null;
let lastPressed = null;

function forgetApproach(pressedRect = null) {
  trail = [];
  scrolled = null;
  lastPressed = pressedRect;
}

on('pointerover', (event) => {
  trail = [...trail.slice(-LONGEST_TRAIL), { element: targetOf(event), at: performance.now() }];
});

function noteScroll(direction) {
  scrolled = { direction, at: scrolled?.at ?? performance.now() };
}

on('wheel', ({ deltaX, deltaY }) => {
  if (Math.abs(deltaX) > Math.abs(deltaY)) noteScroll(deltaX > 0 ? 'right' : 'left');
  else noteScroll(deltaY > 0 ? 'down' : 'up');
});

function hoverRulesIn(rules) {
  return [...rules].flatMap((rule) => {
    if (!rule.selectorText) return hoverRulesIn(rule.cssRules || []);
    const properties = rule.selectorText.includes(':hover') ? [...rule.style] : [];
    if (!properties.some((name) => SHOWS_ON_HOVER.test(name))) return [];
    // A comma inside brackets divides no selectors.
    const selectors = rule.selectorText.split(/,(?![^()]*\))/).filter((selector) => selector.includes(':hover'));
    return selectors.map((selector) => ({ selector, properties }));
  });
}

const rulesBySheet = new WeakMap();

function hoverRulesOf(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return []; // It is from another site.
  }
  if (rulesBySheet.get(sheet)?.count !== rules.length) {
    rulesBySheet.set(sheet, { count: rules.length, hoverRules: hoverRulesIn(rules) });
  }
  return rulesBySheet.get(sheet).hoverRules;
}

const floats = (element) => ['absolute', 'fixed'].includes(styleOf(element).position);

function isShownByHoverStyle(element, showing = SHOWS_ON_HOVER) {
  const root = element.getRootNode();
  const rules = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(hoverRulesOf);
  const selectors = rules.filter(({ properties }) => properties.some((name) => showing.test(name))).map((rule) => rule.selector);
  // An element that is styled by its own hover was there to be hovered over, unless it is a menu that keeps itself open.
  return selectors.some((selector) => element.matches(selector) && (floats(element) || !/:hover[^ >+~]*$/.test(selector.trim())));
}

// The first thing to see in the smallest part of the page that holds more than what was shown.
function firstBeside(shown) {
  for (let outer = parentOf(shown); outer && !isPageRoot(outer); outer = parentOf(outer)) {
    const parts = [outer, ...outer.querySelectorAll('*')].filter((part) => !isWithin(part, shown) && isSeen(part));
    const first = parts.find(ownTextOf) || parts.find((part) => part !== outer && isClickable(part) && !isWithin(shown, part));
    if (first) return first;
  }
  return null;
}

function areNeighbours(one, other) {
  const grown = { left: one.left - NEXT_TO, top: one.top - NEXT_TO, right: one.right + NEXT_TO, bottom: one.bottom + NEXT_TO };
  return hasArea(intersection(grown, other));
}

// The element next to a popup that the pointer had entered just before a script showed the popup.
function openerOf(popup) {
  const isOpenedByPress = lastPressed && areNeighbours(lastPressed, rectOf(popup));
  if (isOpenedByPress || closest(popup, (outer) => roleOf(outer).endsWith('dialog'))) return null;
  const changes = [popup, parentOf(popup)].flatMap((element) => Object.values(record.changes.get(element) || {}));
  const enteredAt = trail.find(({ element }) => isWithin(element, popup))?.at ?? Infinity;
  const opener = trail.findLast(({ element, at }) => {
    const isInTime = changes.some((changedAt) => at <= changedAt && changedAt < Math.min(enteredAt, at + SLOWEST_MENU_MS));
    if (!isInTime || !element.isConnected || isWithin(element, popup)) return false;
    const control = closest(element, isClickable);
    // A submenu opens at the edge of its menu, which may be far from the item's words.
    const menu = closest(element, (outer) => roleOf(outer) === 'menu' && !isWithin(popup, outer));
    return (ownTextOf(element) || control) && areNeighbours(rectOf(menu || control || element), rectOf(popup));
  });
  return opener?.element;
}

function hoverNeededFor(target) {
  for (let outer = target; outer && !isPageRoot(outer); outer = parentOf(outer)) {
    const opener = isShownByHoverStyle(outer) ? firstBeside(outer) : floats(outer) && openerOf(outer);
    if (opener) return opener;
  }
  return null;
}

// The parts of a control that show only while it is pointed at. A run finds the control without them.
function hoverLabelsOf(control) {
  if (!control || !roleOf(control) || hoverNeededFor(control)) return [];
  const parts = [...control.querySelectorAll('*')].filter((part) => part.textContent.trim());
  return parts.filter((part) => closest(part, isClickable) === control && isShownByHoverStyle(part, SWITCHES_ON_HOVER));
}

// An animation hides them with no change to the document that the app could notice.
function whileHidden(elements, work) {
  const hidings = elements.map((element) => element.animate({ visibility: ['hidden', 'hidden'] }, { duration: Infinity }));
  forget();
  const result = work();
  hidings.forEach((hiding) => hiding.cancel());
  forget();
  return result;
}

function isDrawnSince(element, time) {
  const { shown = 0, text = 0 } = record.changes.get(element) || {};
  return Math.max(shown, text) > time;
}

function approachTo(target) {
  const hovers = [];
  for (let opener = hoverNeededFor(target); opener && !hovers.includes(opener); opener = hoverNeededFor(opener)) {
    hovers.unshift(opener);
  }
  const wasScrolledIn = scrolled && !hovers.length && closest(target, (outer) => isDrawnSince(outer, scrolled.at));
  return { target: idsOf(target), hovers: hovers.map(idsOf), scrolled: wasScrolledIn ? scrolled.direction : '' };
}
