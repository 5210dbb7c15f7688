// Notes each time that the page asks for what may be a download, since a browser does not tell what caused one.
(() => {
  if (window.__opticsAsked) return;
  const MOST_KEPT = 50;
  const asked = [];
  let lastLink = null;
  Object.defineProperty(window, '__opticsAsked', { value: asked, configurable: true });

  // The time of the input that the running code comes of. The recorder gives that to every timer.
  function inputTime() {
    const timer = window.setTimeout(() => {});
    const origin = window.__opticsRecord?.planned.get(timer)?.origin;
    window.clearTimeout(timer);
    return origin || null;
  }

  window.navigation?.addEventListener('navigate', ({ destination, downloadRequest }) => {
    const isLink = typeof downloadRequest === 'string';
    // Firefox tells of a link with `download` twice.
    const isRepeat = !isLink && destination.url === lastLink;
    lastLink = isLink ? destination.url : null;
    if (isRepeat || (destination.sameDocument && !isLink)) return;
    if (asked.push({ at: Date.now(), inputAt: inputTime(), isLink }) > MOST_KEPT) asked.shift();
  });
})()
