// Scrolling an area, and scrolling an element into reach.

function scrollerOf(element, dx, dy) {
  const scrolls = (candidate) => !isPageRoot(candidate) && (dy
    ? candidate.scrollHeight > candidate.clientHeight + 1 && /auto|scroll/.test(styleOf(candidate).overflowY)
    : candidate.scrollWidth > candidate.clientWidth + 1 && /auto|scroll/.test(styleOf(candidate).overflowX));
  return closest(element, scrolls);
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
  const modal = selectAll('dialog:modal, [aria-modal=true]').find(isSeen);
  if (!modal && [document.scrollingElement, document.body].some((area) => area && moves(area))) return true;
  const size = (area) => rectOf(area).width * rectOf(area).height;
  const areas = selectAll('*').filter((area) => area.scrollHeight > area.clientHeight + 1 || area.scrollWidth > area.clientWidth + 1)
    .filter((area) => scrollerOf(area, dx, dy) === area && isSeen(area) && (!modal || isWithin(area, modal) || isWithin(modal, area)));
  return areas.sort((a, b) => size(b) - size(a)).some(moves);
}

Object.assign(calls, {
  reveal(id) {
    const element = elementOf(id);
    const drawn = drawnBy(element);
    if (drawn && (window !== top || !aimAt(element).surface)) {
      const block = aimAt(element).surface ? 'nearest' : 'center';
      drawn.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      forget();
    }
    return describe([element]);
  },
  scroll: (id, dx, dy) => scroll(id ? elementOf(id) : null, dx, dy),
  scrollAt: (x, y, dx, dy) => scroll(elementAt(x, y), dx, dy),
});
