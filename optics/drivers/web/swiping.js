// What a swipe from an element can do in a browser, where it only scrolls.

const SLIDER = 'input[type=range], [role=slider]';
const LEVELS_TO_SLIDES = 4;

function isOnSlider(element, sideways) {
  const inside = element.textContent.trim() ? null : element.querySelector(SLIDER);
  const slider = closest(element, (outer) => outer.matches(SLIDER)) || element.control || inside;
  if (!slider?.matches(SLIDER)) return false;
  const { width, height } = rectOf(slider);
  const isUpright = attributeOf(slider, 'aria-orientation') === 'vertical' || (slider.localName === 'input' && height > 2 * width);
  return sideways !== isUpright;
}

function isOnSlides(element) {
  const holdsSlides = (box) => styleOf(box).overflowX === 'hidden' && box.scrollWidth > 1.5 * box.clientWidth && box.childElementCount;
  const around = [element];
  while (around.length <= LEVELS_TO_SLIDES && !isPageRoot(around.at(-1))) around.push(parentOf(around.at(-1)));
  return around.some((box) => !isPageRoot(box) && holdsSlides(box) && !isScrolledByScript(box));
}

// A list with few rows today is still a list that scrolls.
const isInList = (element) => !!closest(element, (box) => !isPageRoot(box)
  && (SCROLLING.test(styleOf(box).overflowY) || (styleOf(box).overflowY === 'hidden' && isScrolledByScript(box))));

function hasAnythingToScroll(dx, dy) {
  return pageAreas().some((area) => overflowsAlong(area, dy ? 'y' : 'x')) || scrollingAreas(dx, dy).length > 0;
}

let swipe = null;

Object.assign(calls, {
  hasAnythingToScroll,
  beginSwipe(id, dx, dy) {
    const element = elementOf(id);
    const listening = new AbortController();
    swipe = { element, listening, digest: pageDigest(), rect: rectOf(element), area: scrollerOf(element, dx, dy) };
    swipe.hasSent = watchSending(listening.signal);
    swipe.scrolled = swipe.area && [swipe.area.scrollLeft, swipe.area.scrollTop].join();
    addEventListener('wheel', (event) => { swipe.wheel = event; }, { capture: true, passive: true, signal: listening.signal });
    return {
      isSlider: isOnSlider(element, !!dx),
      isMeantToBeDragged: !!closest(element, isGrip) || gripOf(element) !== element || (!!dx && isOnSlides(element)),
      isInList: !!dy && isInList(element),
      isOpaque: drawsByItself(element),
    };
  },
  // Whether the element, or the app around it, answered the swipe.
  hasSwipeMoved() {
    if (!swipe?.element.isConnected) return true;
    const { element, rect, area, scrolled, wheel, digest, hasSent } = swipe;
    const hasScrolled = !!area && [area.scrollLeft, area.scrollTop].join() !== scrolled;
    const isTaken = !!wheel && (wheel.defaultPrevented || hasSent() || pageDigest() !== digest);
    return hasScrolled || isTaken || rectOf(element).x !== rect.x || rectOf(element).y !== rect.y;
  },
  endSwipe() { swipe?.listening.abort(); return swipe = null; },
});
