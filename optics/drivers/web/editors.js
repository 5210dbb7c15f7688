// Code editors, which draw their text themselves and take keys through a hidden field. `code_editors.py` calls these.

// A synthetic event, since the real clipboard is the user's. Firefox drops the data that a constructor is given.
function clipboardEvent(type, text) {
  const data = new DataTransfer();
  if (text) data.setData('text/plain', text);
  // Without a list of addresses Monaco reads the real clipboard for one, and Firefox then waits for a person's consent.
  if (text) data.setData('text/uri-list', '#');
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
  keyTarget().dispatchEvent(Object.defineProperty(event, 'clipboardData', { value: data }));
  return data.getData('text/plain');
}

Object.assign(calls, {
  // Null if the editor did not take the focus, and else the key that selects all.
  focusEditor(id) {
    const editor = elementOf(id);
    (editor.querySelector('.native-edit-context, textarea:not([aria-hidden=true])') || editor).focus();
    if (!isWithin(keyTarget(), editor)) return null;
    return /Mac/.test(navigator.userAgent) ? 'Meta+a' : 'Control+a';
  },
  pasteInEditor: (text) => clipboardEvent('paste', text),
  // Older editors put the text in their hidden field, for the browser to copy from there.
  copyFromEditor: () => clipboardEvent('copy') || keyTarget().value || '',
});
