// Scrolling an area, and scrolling an element into reach.

const AXES = {
  x: { size: 'clientWidth', content: 'scrollWidth', position: 'scrollLeft', overflow: 'overflowX', edge: 'left', end: 'right', delta: 'deltaX', screen: 'innerWidth' },
  y: { size: 'clientHeight', content: 'scrollHeight', position: 'scrollTop', overflow: 'overflowY', edge: 'top', end: 'bottom', delta: 'deltaY', screen: 'innerHeight' },
};
// Where in an area a covered element is tried, as shares of the area's size.
const PLACES_TO_TRY = [.5, .3, .7, .15, .85, .03, .97];
const MOST_AXES_TRIED = 4;

const overflowsAlong = (area, axis) => area[AXES[axis].content] > area[AXES[axis].size] + 1;
const scrollsAlong = (area, axis) => !isPageRoot(area) && overflowsAlong(area, axis) && SCROLLING.test(styleOf(area)[AXES[axis].overflow]);
const scrollerOf = (element, dx, dy) => closest(element, (area) => scrollsAlong(area, dy ? 'y' : 'x'));
const pageAreas = () => [...new Set([document.scrollingElement, document.body])].filter(Boolean);
const openModal = () => selectAll('dialog:modal, [aria-modal=true]').find(isSeen);

// The areas within the page that a person could scroll now, largest first.
function scrollingAreas(dx, dy) {
  const modal = openModal();
  const size = (area) => rectOf(area).width * rectOf(area).height;
  return selectAll('*').filter((area) => scrollsAlong(area, dy ? 'y' : 'x'))
    .filter((area) => isSeen(area) && (!modal || isWithin(area, modal) || isWithin(modal, area)))
    .sort((a, b) => size(b) - size(a));
}

// Scrolls the area that the element is in, or else the page, or else the largest area that can still move.
function scroll(element, dx, dy) {
  const moves = (area) => {
    const before = [area.scrollLeft, area.scrollTop];
    area.scrollBy({ left: dx, top: dy, behavior: 'instant' });
    return area.scrollLeft !== before[0] || area.scrollTop !== before[1];
  };
  const own = element && scrollerOf(element, dx, dy);
  if (own) return moves(own);
  if (!openModal() && pageAreas().some(moves)) return true;
  return scrollingAreas(dx, dy).some(moves);
}

// Each area around the element with an axis along which it scrolls, innermost first.
function axesAround(drawn) {
  const axes = [];
  for (let area = parentOf(drawn); area; area = parentOf(area)) {
    for (const axis of ['y', 'x']) {
      const isPage = pageAreas().includes(area) && !surroundingsOf(drawn).fixed;
      const byScript = styleOf(area)[AXES[axis].overflow] === 'hidden' && isScrolledByScript(area);
      if (scrollsAlong(area, axis) || ((isPage || byScript) && overflowsAlong(area, axis))) axes.push({ area, axis });
    }
  }
  return axes.slice(0, MOST_AXES_TRIED);
}

function scrollToShare(drawn, { area, axis }, share) {
  const { edge, end } = AXES[axis];
  const [view, rect] = [area === document.scrollingElement ? viewport() : rectOf(area), rectOf(drawn)];
  const wanted = view[edge] + (view[end] - view[edge]) * share;
  area.scrollBy({ [edge]: (rect[edge] + rect[end]) / 2 - wanted, behavior: 'instant' });
  forget();
}

// A frame's element may lie under a bar of the page around it. Only a page of the same origin can be asked.
function isCoveredFromOutside({ x, y }) {
  for (let host = window.frameElement; host; host = host.ownerDocument.defaultView.frameElement) {
    const rect = host.getBoundingClientRect();
    [x, y] = [x + rect.left + host.clientLeft, y + rect.top + host.clientTop];
    if (host.getRootNode().elementFromPoint(x, y) !== host) return true;
  }
  return false;
}

function isUncovered(element) {
  const aim = aimAt(element);
  return !!aim.surface && !isCoveredFromOutside(aim);
}

// Tries each axis alone, and then each pair. If nothing helps, every area ends where it began.
function scrollFromUnderCover(element, drawn) {
  const axes = axesAround(drawn);
  const starts = axes.map(({ area, axis }) => area[AXES[axis].position]);
  const goBack = () => {
    axes.forEach(({ area, axis }, at) => area.scrollTo({ [AXES[axis].edge]: starts[at], behavior: 'instant' }));
    forget();
  };
  const clears = ([first, ...others]) => PLACES_TO_TRY.some((share) => {
    scrollToShare(drawn, first, share);
    return others.length ? clears(others) : isUncovered(element);
  });
  const pairs = axes.flatMap((inner, at) => axes.slice(at + 1).map((outer) => [inner, outer]));
  for (const tried of [...axes.map((axis) => [axis]), ...pairs]) {
    if (clears(tried)) return;
    goBack();
  }
}

function scrollIntoReach(element, drawn) {
  const align = (block) => {
    drawn.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    forget();
    return isUncovered(element);
  };
  if (aimAt(element).surface && (window === top || align('nearest'))) return;
  if (align('center')) return;
  const { cover } = aimAt(element);
  if (cover && encloses(rectOf(cover), viewport())) return;
  // Only this moves the page around a frame.
  if (window !== top && (align('start') || align('end') || align('center'))) return;
  scrollFromUnderCover(element, drawn);
}

Object.assign(calls, {
  reveal(id) {
    const element = elementOf(id);
    if (drawnBy(element)) scrollIntoReach(element, drawnBy(element));
    return describe([element]);
  },
  scroll: (id, dx, dy) => scroll(id ? elementOf(id) : null, dx, dy),
  scrollAt: (x, y, dx, dy) => scroll(elementAt(x, y), dx, dy),
});
