// What the Copy menu of Chrome's inspector gives for an element, written from its behaviour.
const sameTag = (element) => [...element.parentNode.children].filter((other) => other.localName === element.localName);

function selectorPart(element) {
  const classes = [...element.classList];
  const others = sameTag(element).filter((other) => other !== element);
  const isBareInput = element.localName === "input" && element.getAttribute("type") && !classes.length;
  const tag = isBareInput ? `input[type=${element.getAttribute("type")}]` : element.localName;
  if (!others.length) return tag;
  const hasOwnClass = classes.some((name) => others.every((other) => !other.classList.contains(name)));
  if (hasOwnClass) return [tag, ...classes.map(CSS.escape)].join(".");
  return `${tag}:nth-child(${[...element.parentNode.children].indexOf(element) + 1})`;
}

function copySelector(element) {
  const id = element.getAttribute("id");
  if (id) return `#${CSS.escape(id)}`;
  if (element === document.body || !element.parentElement) return selectorPart(element);
  return `${copySelector(element.parentElement)} > ${selectorPart(element)}`;
}

function copyXPath(element, isFull) {
  const id = element.getAttribute("id");
  if (id && !isFull) return `//*[@id="${id}"]`;
  const alike = sameTag(element);
  const place = alike.length > 1 ? `[${alike.indexOf(element) + 1}]` : "";
  const above = element.parentElement ? copyXPath(element.parentElement, isFull) : "";
  return `${above}/${element.localName}${place}`;
}

// A copied XPath finds nothing inside an <svg>, so a tester's last resort is the element around the drawing.
function copies(element) {
  const own = [`css=${copySelector(element)}`, copyXPath(element, false), copyXPath(element, true)];
  const drawing = element.closest("svg");
  return drawing ? [...own, ...copies(drawing.parentElement)] : own;
}

// Where a person points: at the control's first words, or else at its middle.
function aim(element) {
  const box = element.getBoundingClientRect();
  const middle = (rect) => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    range.selectNodeContents(texts.currentNode);
    const [line] = range.getClientRects();
    if (!texts.currentNode.data.trim() || !line || line.width < 3) continue;
    const point = middle(line);
    if (element.contains(element.getRootNode().elementFromPoint(point.x, point.y))) return point;
  }
  return middle(box);
}

// The picker lands on the deepest element under the pointer.
function pick(element) {
  const { x, y } = aim(element);
  const deepest = element.getRootNode().elementFromPoint(x, y);
  return element.contains(deepest) ? deepest : element;
}
