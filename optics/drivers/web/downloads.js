// Notes when a link with `download` is followed. A browser tells of that download only once the server has answered.
(() => {
  if (window.__opticsAsked) return;
  const asked = [];
  Object.defineProperty(window, '__opticsAsked', { value: asked, configurable: true });
  window.navigation?.addEventListener('navigate', (event) => {
    if (typeof event.downloadRequest === 'string') asked.push(Date.now());
  });
})()
