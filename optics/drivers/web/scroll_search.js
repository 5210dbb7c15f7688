// Scrolling in search of an element. Each area moves by a part of its own size, so that every row of it gets drawn.

const SEARCH_STEP = 0.8;
// A script may scroll farther than the wheel was turned.
const WHEEL_STEP = 0.6;
// How long a list may take to draw the rows that a step has brought into view.
const ROWS_DUE_MS = 400;
const FEWEST_ROWS = 3;
const TALLEST_TOOLBAR = 80;

const windowOf = (area) => isPageRoot(area) ? viewport() : rectOf(area);

// The texts that are in the area's window, wherever that is on the page.
function rowsShownIn(area) {
  const view = windowOf(area);
  const rows = [];
  const visit = (element) => {
    const rect = rectOf(element);
    const isInView = hasArea(intersection(rect, view));
    if (isInView && ownTextOf(element)) rows.push(ownTextOf(element));
    const mayHoldRowsInView = isInView || !hasArea(rect) || element.scrollHeight > rect.height + 1 || element.scrollWidth > rect.width + 1;
    if (mayHoldRowsInView) childrenOf(element).forEach(visit);
  };
  childrenOf(area).forEach(visit);
  return rows;
}

// A box that hides its overflow, and whose rows a script moves when the wheel turns.
function isWheelList(box, axis) {
  if (isPageRoot(box) || !/hidden|clip/.test(styleOf(box)[AXES[axis].overflow]) || !box.childElementCount) return false;
  return overflowsAlong(box, axis) && box[AXES[axis].size] > 0 && boxesIn(box).some(holdsRows);
}

// A map has none, and the wheel would zoom it.
function holdsRows(box) {
  const rows = childrenOf(box).filter((child) => /[\p{L}\p{N}]/u.test(child.textContent) && styleOf(child).display !== 'inline');
  return rows.length >= FEWEST_ROWS && rows.filter((row) => isSameKind(row, rows[1])).length >= FEWEST_ROWS;
}

const isSearchable = (box, axis) => scrollsAlong(box, axis) || isWheelList(box, axis);

function boxesIn(outer) {
  const boxes = [outer];
  for (const box of boxes) boxes.push(...childrenOf(box).filter(isLaidOut));
  return boxes;
}

function largestAreaIn(outer, axis) {
  const size = (area) => rectOf(area).width * rectOf(area).height;
  return boxesIn(outer).filter((box) => isSearchable(box, axis)).sort((a, b) => size(b) - size(a))[0];
}

function areaBelow(caption, axis) {
  for (const block of blocksAfter(caption)) {
    const area = largestAreaIn(block, axis);
    const isHeading = (box) => roleOf(box) === 'heading' && !(area && isWithin(box, area));
    if (boxesIn(block).some(isHeading)) return null;
    if (area || rectOf(block).height > TALLEST_TOOLBAR) return area;
  }
  return null;
}

// The list that a field has opened. Some libraries point at a hidden copy, which lies beside the real one.
function listOpenedBy(field, axis) {
  const id = attributeOf(field, 'aria-controls') || attributeOf(field, 'aria-owns');
  const list = id && attributeOf(field, 'aria-expanded') === 'true' && field.getRootNode().getElementById(id);
  if (!list || roleOf(field) !== 'combobox') return null;
  return largestAreaIn(list, axis) || (isPageRoot(parentOf(list)) ? null : largestAreaIn(parentOf(list), axis));
}

// The area that the element is, holds, names or is in. Null for the page.
function areaMeantBy(element, axis) {
  if (element.localName === 'canvas') return element;
  const own = largestAreaIn(element, axis) || listOpenedBy(element.control || element, axis);
  if (own) return own;
  const around = closest(element, (box) => isSearchable(box, axis));
  const below = areaBelow(element, axis);
  return below && (!around || isCaption(element) || isWithin(below, around)) ? below : around;
}

function areasToSearch(axis) {
  const focused = focusedElement();
  const opened = focused && listOpenedBy(focused, axis);
  if (opened) return [opened];
  const modal = openModal();
  const isInFront = (area) => !modal || isWithin(area, modal) || isWithin(modal, area) || !!aimAt(area).surface;
  const inner = selectAll('*').filter((box) => overflowsAlong(box, axis) && isSearchable(box, axis) && !FIELD_TAGS.has(box.localName));
  const page = modal ? [] : pageAreas().filter((area) => overflowsAlong(area, axis));
  return [...inner.filter((area) => isSeen(area) && isInFront(area)), ...page];
}

// The event is made here, since a real wheel also scrolls the page and reaches only what is on the screen.
function turnWheelIn(area, axis, distance) {
  const [clientX, clientY] = middleOf(rectOf(area));
  const holdsMiddle = (box) => encloses(rectOf(box), { left: clientX, right: clientX, top: clientY, bottom: clientY });
  const innermost = boxesIn(area).findLast(holdsMiddle) || area;
  const turn = { [AXES[axis].delta]: distance, clientX, clientY, bubbles: true, cancelable: true, composed: true, view: window };
  innermost.dispatchEvent(new WheelEvent('wheel', turn));
}

class SearchedArea {
  constructor(area, axis) {
    Object.assign(this, { area, axis, start: area[AXES[axis].position], firstContent: area.textContent, steps: 0, turned: 0 });
    this.byWheel = !isPageRoot(area) && !scrollsAlong(area, axis);
  }

  // Whether it has moved, or may have.
  step(sign) {
    const { area, axis } = this;
    const { size, position, edge, screen } = AXES[axis];
    const length = Math.min(isPageRoot(area) ? Infinity : area[size], window[screen]);
    const rows = rowsShownIn(area);
    if (this.byWheel && this.steps === 1 && rows.join() === this.rows.join()) {
      // It does not answer to the wheel.
      this.byWheel = area.localName === 'canvas';
      this.isStuck = !this.byWheel && !isScrolledByScript(area);
      this.turned = 0;
    }
    Object.assign(this, { rows, movedAt: performance.now(), steps: this.steps + 1 });
    const before = area[position];
    if (this.byWheel) {
      const distance = sign * Math.round(WHEEL_STEP * length);
      this.turned += distance;
      turnWheelIn(area, axis, distance);
    } else if (!this.isStuck) {
      area.scrollBy({ [edge]: sign * SEARCH_STEP * length, behavior: 'instant' });
    }
    this.hasMoved = this.byWheel || area[position] !== before;
    return this.hasMoved;
  }

  // Whether the last step's rows have yet to come. One text in every row stands for rows that are loading.
  get isDrawing() {
    if (!this.hasMoved || !this.area.isConnected || since(this.movedAt) > ROWS_DUE_MS) return false;
    const drawsAsItScrolls = this.byWheel || this.steps === 1 || this.area.textContent !== this.firstContent;
    if (!drawsAsItScrolls) return false;
    const fresh = rowsShownIn(this.area).filter((row) => !this.rows.includes(row));
    return !fresh.length || (fresh.length > 1 && new Set(fresh).size === 1);
  }

  goBack() {
    if (this.byWheel) turnWheelIn(this.area, this.axis, -this.turned);
    else this.area.scrollTo({ [AXES[this.axis].edge]: this.start, behavior: 'instant' });
  }
}

let searchedAreas = new Map();

Object.assign(calls, {
  areaMeantBy: (id, axis) => describe([areaMeantBy(elementOf(id), axis)].filter(Boolean)),
  frameRoot: () => describe([document.documentElement].filter(Boolean)),
  // Whether anything has moved.
  searchStep(id, axis, sign) {
    const areas = id ? [elementOf(id)] : areasToSearch(axis);
    for (const area of areas) if (!searchedAreas.has(area)) searchedAreas.set(area, new SearchedArea(area, axis));
    return areas.map((area) => searchedAreas.get(area).step(sign)).includes(true);
  },
  isDrawingRows: () => [...searchedAreas.values()].some((searched) => searched.isDrawing),
  // The areas that turned out not to hold the element go back to where they were.
  endSearch(idsAroundElement) {
    const searched = [...searchedAreas.values()];
    searchedAreas = new Map();
    const isOther = ({ area }) => area.isConnected && !isPageRoot(area) && !idsAroundElement.includes(idOf(area));
    for (const other of searched.filter(isOther)) other.goBack();
    return null;
  },
  forgetSearch() { searchedAreas = new Map(); return null; },
});
