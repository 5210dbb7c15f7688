// What the oracle asks about a step's element.
const isField = (element) => element.matches("input, textarea, select");
const textOf = (element) => (isField(element) ? element.value : (element.innerText ?? "")).replace(/\s+/g, " ").trim();
const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });

// The element, and the label or box through which a press does the same.
function twins(element) {
  const box = element.querySelector("[type=checkbox], [type=radio]");
  const isOnlyBox = element.querySelectorAll("input, button, a, select").length === 1;
  const control = element.closest("label")?.control ?? (box && isOnlyBox ? box : element);
  return [...new Set([element, control, ...(control.labels ?? [])])];
}

// The element whose locator a tester copies.
function inspected(element, use) {
  if (use === "type" || element.matches("select")) return element;
  const picked = pick(element);
  return use === "read" && textOf(picked) !== textOf(element) ? element : picked;
}

function matches(locator) {
  if (locator.startsWith("css=")) return [...document.querySelectorAll(locator.slice(4))];
  const found = document.evaluate(locator, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
}

// Whether using the first visible match of the locator is using one of the right elements.
function reaches(locator, rights, use) {
  const found = matches(locator).find(isVisible);
  if (!found) return false;
  if (use === "type") return rights.includes(found);
  if (use === "read") return (found.contains(rights[0]) || rights[0].contains(found)) && textOf(found) === textOf(rights[0]);
  const box = found.getBoundingClientRect();
  const landing = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const isInside = (element) => rights.flatMap(twins).some((right) => right.contains(element));
  return isInside(found) || (found.contains(landing) && isInside(landing));
}

function thoseThatFind(_element, locators) {
  return locators.filter((locator) => matches(locator).length);
}

function examine(element, { use, also, locators }) {
  const rights = [element, ...also];
  return {
    copies: copies(inspected(element, use)),
    reaching: locators.filter((locator) => reaches(locator, rights, use)),
    addresses: rights.flatMap(twins).flatMap(addresses),
    html: sketch(element),
  };
}

// Resolves once the page has not changed for a moment and its animations have ended, or after three seconds.
async function rest() {
  const start = performance.now();
  let changed = start;
  const observer = new MutationObserver(() => (changed = performance.now()));
  observer.observe(document, { childList: true, subtree: true, attributes: true, characterData: true });
  const isEnding = (animation) => animation.playState === "running" && isFinite(animation.effect.getComputedTiming().endTime);
  while (performance.now() - start < 3000) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (performance.now() - changed > 250 && !document.getAnimations().some(isEnding)) break;
  }
  observer.disconnect();
}
