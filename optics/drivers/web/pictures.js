// Getting a page ready for a picture, and putting it back as it was. `pictures.py` calls this.
// Styles are set through animations, which change nothing in the document that the app could notice.
(window.__opticsPictures || (() => {
  const OURS = 'optics';
  // A longer animation, such as a toast's countdown, is not waited for.
  const LONGEST_ANIMATION_MS = 2000;
  const FRAME_FALLBACK_MS = 500;

  const restyle = (element, style) => element.animate([style, style], { id: OURS, duration: 1, delay: -1, fill: 'both' });
  const parentOf = (element) => element.assignedSlot || element.parentElement || element.getRootNode().host;
  const isRoot = (element) => element === document.documentElement || element === document.body;
  const lineage = (element) => element ? [element, ...lineage(parentOf(element))] : [];
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const viewOf = (view) => ({ left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight });
  const isInView = (element) => overlap(element.getBoundingClientRect(), viewOf(element.ownerDocument.defaultView));

  // The document with its shadow roots, and with `inFrames` the documents of the frames that it may look into.
  function rootsIn(root, inFrames) {
    const inner = [...root.querySelectorAll('*')].map((element) => element.shadowRoot || (inFrames && element.contentDocument));
    return [root, ...inner.filter(Boolean).flatMap((each) => rootsIn(each, inFrames))];
  }

  const selectAll = (css, inFrames) => rootsIn(document, inFrames).flatMap((root) => [...root.querySelectorAll(css)]);
  const runningAnimations = () => rootsIn(document, true).flatMap((root) => root.getAnimations())
    .filter(({ id, playState, timeline }) => id !== OURS && playState === 'running' && typeof timeline?.currentTime === 'number');
  const timeLeft = (animation) => animation.effect.getComputedTiming().endTime - animation.currentTime;

  function unfinished() {
    const documents = rootsIn(document, true).filter((root) => root.fonts);
    if (documents.some(({ fonts }) => fonts.status === 'loading')) return 'a font';
    if (selectAll('img', true).some((image) => !image.complete && image.checkVisibility?.() !== false && isInView(image))) return 'an image';
    return runningAnimations().some((animation) => timeLeft(animation) < LONGEST_ANIMATION_MS) ? 'an animation' : '';
  }

  let thaws = [];

  // Hides the caret, and holds each endless animation at its start.
  function freeze() {
    for (const animation of runningAnimations().filter((each) => timeLeft(each) === Infinity)) {
      const { playbackRate, currentTime } = animation;
      Object.assign(animation, { playbackRate: 0, currentTime: 0 });
      thaws.push(() => Object.assign(animation, { currentTime, playbackRate }));
    }
    for (const { activeElement } of rootsIn(document, true).filter((root) => root.activeElement)) {
      const hidden = restyle(activeElement, { caretColor: 'transparent' });
      thaws.push(() => hidden.cancel());
    }
  }

  function thaw() {
    for (const undo of thaws.splice(0)) undo();
  }

  let scrolls = [];
  let unpinned = [];
  const scrollOf = (area) => ({ area, left: area.scrollLeft, top: area.scrollTop });

  // With no id, the element is in one of this document's frames.
  function rememberScrolling(id) {
    const elements = id ? [__optics.elementOf(id)] : selectAll('iframe, frame');
    scrolls = elements.flatMap(lineage).map(scrollOf);
  }

  function repin() {
    for (const animation of unpinned.splice(0)) animation.cancel();
  }

  function restoreScrolling() {
    repin();
    for (const { area, left, top } of scrolls.splice(0)) area.scrollTo({ left, top, behavior: 'instant' });
  }

  // Like scrollIntoView, but what a person cannot scroll stays as it is, so that an element that is cut off looks so.
  function scrollTo(element, where) {
    const before = lineage(element).slice(1).filter((area) => !isRoot(area)).map(scrollOf);
    element.scrollIntoView({ ...where, behavior: 'instant' });
    for (const { area, left, top } of before) {
      const { overflowX, overflowY } = getComputedStyle(area);
      if (overflowX === 'hidden') area.scrollTo({ left, behavior: 'instant' });
      if (overflowY === 'hidden') area.scrollTo({ top, behavior: 'instant' });
    }
  }

  // The body stands for the whole page, which may reach far beyond the body's own box.
  const isPage = (element) => window === top && isRoot(element);

  // `whole` is what is to be pictured, and `shown` the part of that which is in view.
  function measures(element, whole, shown) {
    const rounded = ({ x, y, width, height }) => [x, y, width, height].map(Math.round);
    const [ownX, ownY, ...ownSize] = rounded(element.getBoundingClientRect());
    const [x, y, ...size] = rounded(whole);
    const [left, top, right, bottom] = [shown.left, shown.top, shown.right, shown.bottom].map(Math.round);
    return { ownSize, size, offset: [x - ownX, y - ownY], part: [left - x, top - y, right - left, bottom - top] };
  }

  // The browser's observer knows all that clips the element, also in the frames around it.
  function shownPart(element) {
    if (isPage(element)) {
      const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.scrollingElement || element;
      const page = new DOMRect(-scrollX, -scrollY, scrollWidth, scrollHeight);
      return measures(element, page, new DOMRect(0, 0, clientWidth, clientHeight));
    }
    return new Promise((resolve) => {
      const answer = (shown) => {
        clearTimeout(fallback);
        observer.disconnect();
        resolve(measures(element, element.getBoundingClientRect(), shown));
      };
      const observer = new IntersectionObserver((entries) => answer(entries.at(-1).intersectionRect));
      // A tab in the background draws no frames.
      const fallback = setTimeout(() => answer(element.getBoundingClientRect()), FRAME_FALLBACK_MS);
      requestAnimationFrame(() => observer.observe(element));
    });
  }

  // The fixed and sticky layers that the element scrolls past. One that fills the window is no such layer.
  function pinnedLayers(element) {
    const around = new Set(lineage(element));
    return selectAll('*').filter((layer) => {
      if (around.has(layer) || !['fixed', 'sticky'].includes(getComputedStyle(layer).position)) return false;
      const { width, height } = layer.getBoundingClientRect();
      return width < innerWidth - 20 || height < innerHeight - 20;
    });
  }

  // Scrolls only if it must, since scrolling closes many a menu.
  async function bringIntoView(id) {
    const element = __optics.elementOf(id);
    const shown = await shownPart(element);
    const isCut = shown.part[2] < shown.size[0] - 1 || shown.part[3] < shown.size[1] - 1;
    const isUnder = (layer) => !lineage(layer).includes(element) && overlap(layer.getBoundingClientRect(), element.getBoundingClientRect());
    if (isPage(element) || (!isCut && !pinnedLayers(element).some(isUnder))) return shown;
    scrollTo(element, { block: 'center', inline: 'center' });
    return shownPart(element);
  }

  // Scrolls a point of the element to the top left. What is pinned would hide a strip of each part, so it is put aside.
  function showPart(id, x, y) {
    const element = __optics.elementOf(id);
    repin();
    for (const layer of pinnedLayers(element)) {
      if (getComputedStyle(layer).position === 'sticky') {
        unpinned.push(restyle(layer, { top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' }));
      } else if (x || y || !lineage(layer).includes(element)) {
        unpinned.push(restyle(layer, { opacity: 0 }));
      }
    }
    if (isPage(element)) {
      window.scrollTo({ left: x, top: y, behavior: 'instant' });
      return shownPart(element);
    }
    const margin = restyle(element, { scrollMarginLeft: `${-x}px`, scrollMarginTop: `${-y}px` });
    scrollTo(element, { block: 'start', inline: 'start' });
    margin.cancel();
    return shownPart(element);
  }

  const calls = { unfinished, freeze, thaw, rememberScrolling, restoreScrolling, bringIntoView, showPart };
  Object.defineProperty(window, '__opticsPictures', { value: calls, configurable: true });
  return calls;
})())
