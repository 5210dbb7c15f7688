// For a defect's script. Each takes a CSS selector, and a text that the element must hold ("" for any).
const plant = {
  // Calls `change` once for each such element, whenever it appears.
  each(selector, text, change) {
    const changed = new WeakSet();
    new MutationObserver(() => {
      for (const element of document.querySelectorAll(selector)) {
        if (changed.has(element) || !element.textContent.includes(text)) continue;
        changed.add(element);
        change(element);
      }
    }).observe(document, { childList: true, subtree: true, characterData: true });
  },

  remove(selector, text) {
    plant.each(selector, text, (element) => element.remove());
  },

  // The control looks as it did, and a press does nothing.
  deaden(selector, text) {
    const swallow = (event) => {
      if (!event.target.closest?.(selector)?.textContent.includes(text)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      window.addEventListener(kind, swallow, true);
    }
  },
};
