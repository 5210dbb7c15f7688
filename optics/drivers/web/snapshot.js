// A copy of a frame's document for a trace, as JSON. It only reads, and leaves nothing in the page.
// A node is a text, or [tag, attributes, ...children]. The `__playwright` attributes are those that Playwright's viewer
// turns back into state. `hosts` are the elements of the inner frames, and `frames` their ids.
({ hosts, frames, targetId }) => {
  const DEEPEST = 250;
  const LONGEST_STORED = 20000;
  const UNSEEN = new Set(['SCRIPT', 'NOSCRIPT', 'TEMPLATE', 'BASE']);
  const attempt = (read) => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };
  const target = targetId && attempt(() => window.__optics.elementOf(targetId));
  const customElementNames = new Set();

  // Many shadow roots share one sheet, so each is listed once and named by its place.
  const sheets = new Map();
  const placeOf = (css) => sheets.get(css) ?? sheets.set(css, sheets.size).get(css);
  const rulesOf = (sheet) => attempt(() => [...sheet.cssRules].map((rule) => rule.cssText).join('\n')) ?? '';
  const adoptedBy = (root) => [...(root.adoptedStyleSheets ?? [])].map((sheet) => ['#adopted', { sheet: placeOf(rulesOf(sheet)) }]);

  function stateOf(element, tag) {
    const state = {};
    if (tag === 'INPUT' || tag === 'TEXTAREA') {
      state.__playwright_value_ = element.value;
      if (['checkbox', 'radio'].includes(element.type)) state.__playwright_checked_ = `${element.checked}`;
      state.__label = element.labels?.[0]?.textContent ?? '';
      if ((getComputedStyle(element).webkitTextSecurity ?? 'none') !== 'none') state.__dotted = '';
    }
    if (tag === 'OPTION') state.__playwright_selected_ = `${element.selected}`;
    if (tag === 'IMG') state.src = element.currentSrc || element.src;
    if (tag === 'IFRAME' || tag === 'FRAME') state.src = frames[hosts.indexOf(element)] ?? '';
    if (tag === 'DIALOG' && element.open) state.__playwright_dialog_open_ = element.matches(':modal') ? 'modal' : 'true';
    if (element.hasAttribute('popover') && attempt(() => element.matches(':popover-open'))) {
      state.__playwright_popover_open_ = 'true';
    }
    if (element.scrollTop) state.__playwright_scroll_top_ = `${Math.round(element.scrollTop)}`;
    if (element.scrollLeft) state.__playwright_scroll_left_ = `${Math.round(element.scrollLeft)}`;
    if (element === target) state.__playwright_target__ = '';
    return state;
  }

  // A form's fields hide the form's own properties, as one named `attributes` does.
  const getter = (type, name) => Object.getOwnPropertyDescriptor(type.prototype, name).get;
  const [nameOf, childrenOf] = [getter(Node, 'nodeName'), getter(Node, 'childNodes')];
  const attributesOf = getter(Element, 'attributes');

  const copyChildren = (parent, depth) => [...childrenOf.call(parent)].map((child) => copy(child, depth + 1)).filter(Boolean);

  function copy(node, depth) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType === Node.COMMENT_NODE || depth > DEEPEST) return null;
    const name = nameOf.call(node);
    const tag = name.toUpperCase();
    const own = attempt(() => attributesOf.call(node));
    if (!own || UNSEEN.has(tag)) return null;
    // Libraries add their rules to an empty <style> by script.
    if (tag === 'STYLE') return ['#style', { sheet: placeOf(node.textContent.trim() || rulesOf(node.sheet)), media: node.media }];
    const attributes = {};
    for (const attribute of own) attributes[attribute.name] = attribute.value;
    Object.assign(attributes, stateOf(node, tag));
    if (name.includes('-') && window.customElements?.get(node.localName)) customElementNames.add(node.localName);
    const copied = [name, attributes];
    const root = node.shadowRoot;
    if (root instanceof ShadowRoot) {
      copied.push(['template', { __playwright_shadow_root_: 'open' }, ...copyChildren(root, depth + 1), ...adoptedBy(root)]);
    }
    return copied.concat(copyChildren(node, depth));
  }

  // Only so that these values can be masked where the page shows them.
  const stored = [['cookie', attempt(() => document.cookie) ?? '']];
  for (const storage of ['localStorage', 'sessionStorage']) {
    stored.push(...(attempt(() => Object.entries(window[storage])) ?? []).filter(([, value]) => value.length < LONGEST_STORED));
  }

  const html = (document.documentElement && copy(document.documentElement, 0)) || ['HTML', {}];
  html.push(...adoptedBy(document));
  const body = html.find((child) => Array.isArray(child) && child[0] === 'BODY');
  if (body && customElementNames.size) body[1].__playwright_custom_elements__ = [...customElementNames].join();
  return JSON.stringify({
    html,
    sheets: [...sheets.keys()],
    stored,
    url: location.href,
    base: document.baseURI,
    hasDoctype: document.compatMode === 'CSS1Compat',
    viewport: { width: innerWidth, height: innerHeight },
  });
}
