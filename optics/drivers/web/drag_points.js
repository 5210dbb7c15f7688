// Where a drag takes hold of its element, and where it lets go.

const GRIP_CURSORS = /^(grab|move|all-scroll)$/;
const GRIP = '[draggable=true], [aria-roledescription=sortable], [aria-roledescription=draggable]';
const OWN_CONTROLS = 'button, input, select, textarea, [contenteditable]';
const CAPTIONS = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, header, label';
const LEVELS_TO_GRIP = 3;
const LEVELS_AROUND_CAPTION = 3;
const BOLD = 600;
// Lists decide between before and after by the half of a row that the pointer is in.
const PAST_THE_MIDDLE = 2;

const middleOf = (rect) => [(rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2];
const isGrip = (element) => element.matches(GRIP) || GRIP_CURSORS.test(styleOf(element).cursor);
const isSameKind = (one, other) => one.localName === other.localName && one.classList[0] === other.classList[0];

// The element itself, unless its row is dragged only by a handle with no words.
function gripOf(element) {
  if (closest(element, isGrip)) return element;
  const { top, bottom } = rectOf(element);
  const isOnItsLine = (other) => rectOf(other).top < bottom && rectOf(other).bottom > top;
  let row = element;
  for (let level = 0; level <= LEVELS_TO_GRIP && !isPageRoot(row); level++, row = parentOf(row)) {
    const grips = [...row.querySelectorAll('*')].filter((part) => isGrip(part) && !isGrip(parentOf(part)) && drawnBy(part));
    if (!grips.length) continue;
    const isHandle = grips.length === 1 && !/[\p{L}\p{N}]/u.test(grips[0].textContent) && isOnItsLine(grips[0]);
    return isHandle ? grips[0] : element;
  }
  return element;
}

// A point on the grip that is not on a button or a field inside it, since those start no drag.
function holdingPoint(grip) {
  const part = partOnScreen(drawnBy(grip) || grip);
  for (const [across, down] of GRID) {
    const [x, y] = [part.left + (part.right - part.left) * across, part.top + (part.bottom - part.top) * down];
    const hit = elementAt(x, y);
    if (hit && isWithin(hit, grip) && closest(hit, (inner) => inner === grip || inner.matches(OWN_CONTROLS)) === grip) return [x, y];
  }
  const { surface, x, y } = aimAt(grip);
  return surface ? [x, y] : null;
}

const isCaption = (element) => !!element.closest(CAPTIONS) || styleOf(element).fontWeight >= BOLD;

// The blocks that come after a caption and its own line, nearest first.
function blocksAfter(caption) {
  let line = caption;
  for (let level = 0; level <= LEVELS_AROUND_CAPTION && !isPageRoot(line); level++, line = parentOf(line)) {
    const siblings = childrenOf(parentOf(line));
    const isBelow = (other) => isLaidOut(other) && rectOf(other).width > 0 && rectOf(other).top >= rectOf(caption).bottom - 1;
    const below = siblings.slice(siblings.indexOf(line) + 1).filter(isBelow);
    if (below.length) return below;
    if (rectOf(parentOf(line)).height > 3 * rectOf(caption).height) break;
  }
  return [];
}

// A column is named by its heading, and takes drops in the list below that.
function areaUnder(caption, dragged) {
  const [area] = isCaption(caption) ? blocksAfter(caption) : [];
  if (!area || isSameKind(area, caption) || area.matches(CAPTIONS)) return null;
  const isList = (block) => isWithin(dragged, block) || rectOf(block).height >= rectOf(caption).height;
  const next = blocksAfter(caption).slice(0, 2).filter((block) => !block.matches(CAPTIONS) && isList(block));
  return next.find((block) => !block.matches(OWN_CONTROLS)) || area;
}

// The list that a row is in. It stays where it is while its rows make room for the one that is dragged.
function listAround(row) {
  const holdsOtherRow = (outer) => [...outer.querySelectorAll(row.localName)].some((other) => other !== row && isSameKind(other, row));
  return closest(parentOf(row), (outer) => isPageRoot(outer) || SCROLLING.test(styleOf(outer).overflow) || holdsOtherRow(outer));
}

function contentCornerOf(element) {
  const { left, top } = rectOf(element);
  return isPageRoot(element) ? [left, top] : [left - element.scrollLeft, top - element.scrollTop];
}

// Whether it had to scroll far.
function bringUnderPointer(element) {
  const rect = rectOf(element);
  const part = partOnScreen(element, rect);
  const isMostlyShown = part.bottom - part.top >= Math.min(rect.height, innerHeight / 3) - 1
    && part.right - part.left >= Math.min(rect.width, innerWidth / 3) - 1;
  const cover = hasArea(part) && aimAt(element).cover;
  if (isMostlyShown && window === top && !(cover && canBeScrolledAway(cover, element))) return false;
  const alignment = isMostlyShown && !cover ? 'nearest' : 'center';
  element.scrollIntoView({ block: alignment, inline: alignment, behavior: 'instant' });
  forget();
  const lastingCover = aimAt(element).cover;
  if (lastingCover && canBeScrolledAway(lastingCover, element)) scrollFromUnderCover(element, element);
  return !isMostlyShown;
}

const isRowLike = (target, held) =>
  !!held && isSameKind(target, held.element) && Math.abs(rectOf(target).height - held.height) < 2 * held.height;

// A row is dropped on as a whole, if the page says where that ends.
function wholeRowOf(target, held) {
  const card = closest(target, (outer) => outer.matches('[draggable=true]'));
  return card && !isWithin(held.element, card) ? card : target;
}

// Where in its list the pointer must be for the held row to lie on this one.
function slotOf(target, held) {
  const row = wholeRowOf(target, held);
  const list = listAround(row);
  const corner = contentCornerOf(list);
  const offset = middleOf(rectOf(row)).map((at, axis) => {
    const goesAfter = isWithin(held.element, list) && at > held.middle[axis] + 1;
    return at - corner[axis] + (row === target ? held.offset[axis] : 0) + (goesAfter ? PAST_THE_MIDDLE : -PAST_THE_MIDDLE);
  });
  return { target, list, offset };
}

// A function that gives the point to drop at, as the page is by then. `held` is null in another frame than the drag's.
function dropPointOn(target, held, { belowCaption }) {
  if (isRowLike(target, held)) {
    const hasScrolled = bringUnderPointer(wholeRowOf(target, held));
    // Rows that were out of view have not kept their places since the drag began.
    const { list, offset } = hasScrolled && held.slot?.target === target ? held.slot : slotOf(target, held);
    return () => list.isConnected ? contentCornerOf(list).map((at, axis) => at + offset[axis]) : null;
  }
  const place = (belowCaption && areaUnder(target, held?.element)) || drawnBy(target) || target;
  bringUnderPointer(place);
  return () => place.isConnected ? middleOf(partOnScreen(place, rectOf(place))) : null;
}
