// The calls that typing makes.

const PLAIN_FIELD_TYPES = new Set(['text', 'email', 'password', 'search', 'tel', 'url', 'textarea']);

Object.assign(calls, {
  // Whether it is a plain text field that now has the focus, with all that it holds selected.
  selectField(id) {
    const element = elementOf(id);
    if (!PLAIN_FIELD_TYPES.has(element.type) || !FIELD_TAGS.has(element.localName)) return false;
    element.select();
    element.focus();
    return element.getRootNode().activeElement === element;
  },
});
