// What the person does outside the page: answering dialogs, choosing files, and using the address bar.

const LARGEST_UPLOAD = 20_000_000;

function after(owner, name, react) {
  owner[name] = new Proxy(owner[name], {
    apply(call, self, parameters) {
      // A dialog stops the page, and with it the end of the press that opened it.
      if (owner === window) endPress();
      const result = Reflect.apply(call, self, parameters);
      react(result, self, parameters);
      return result;
    },
  });
}

after(window, 'alert', () => tell({ kind: 'dialog', type: 'alert', accepted: true }));
after(window, 'confirm', (accepted) => tell({ kind: 'dialog', type: 'confirm', accepted }));
after(window, 'prompt', (text, _, [question]) => {
  tell({ kind: 'dialog', type: 'prompt', accepted: text !== null, text: text ?? '', question: String(question ?? '') });
});

function contentOf(file) {
  return new Promise((done) => {
    if (file.size > LARGEST_UPLOAD) return done(null);
    const reader = new FileReader();
    reader.onloadend = () => done(reader.result?.replace(/^[^,]*,?/, '') ?? null);
    reader.readAsDataURL(file);
  });
}

function tellOfFiles(event) {
  const field = event.target;
  const [file] = field.files;
  if (!file) return;
  forget();
  endEntry();
  tellOfInput({ ...moment(), kind: 'upload', target: idsOf(field), name: file.name, count: field.files.length });
  contentOf(file).then((content) => { if (content !== null) tell({ kind: 'file', name: file.name, content }); });
}

// A field that is in no document, or in a shadow root, tells only its own listeners of a change.
function watchChooser(field) {
  if (field.type !== 'file') return;
  tell({ kind: 'chooser' });
  if (field.getRootNode() !== document) field.addEventListener('change', tellOfFiles, { capture: true });
}

after(HTMLElement.prototype, 'click', (_, element) => { if (!element.isConnected) watchChooser(element); });
after(HTMLInputElement.prototype, 'showPicker', (_, field) => watchChooser(field));
on('click', (event) => watchChooser(targetOf(event)), { trustedOnly: false });
on('change', (event) => { if (event.target.type === 'file') tellOfFiles(event); }, { trustedOnly: false });

function tellOfVisit(how, url, began = Date.now()) {
  tellOfInput({ kind: 'visit', how, url, began: began / 1000, has_referrer: !!document.referrer });
}

// The page is asked before each navigation of its own, and not before one from the address bar.
function watchNavigation() {
  navigation.addEventListener('navigate', ({ navigationType, userInitiated, destination, sourceElement }) => {
    // A page may write a search into its address while the person types.
    if (!destination.sameDocument) endPress();
    const isByBrowserButton = navigationType === 'traverse' && userInitiated;
    const how = destination.index < navigation.currentEntry.index ? 'back' : 'forward';
    if (isByBrowserButton && destination.sameDocument) tellOfVisit(how, destination.url);
    // Only an address that differs after its `#` is asked of the page.
    const isByAddressBar = userInitiated && !isByBrowserButton && sourceElement === null;
    if (isByAddressBar && destination.sameDocument) tellOfVisit('hash', destination.url);
    if (!isByBrowserButton && !destination.sameDocument) tell({ kind: 'leaving' });
  });
}

function howItArrived() {
  const { type } = performance.getEntriesByType('navigation')[0] || {};
  if (type !== 'back_forward') return type === 'reload' ? 'reload' : 'navigate';
  const { from, entry: arrived } = navigation.activation || {};
  return from && from.index >= 0 && from.index < arrived.index ? 'forward' : 'back';
}

if (isTopFrame) {
  watchNavigation();
  if (document.readyState === 'loading') tellOfVisit(howItArrived(), location.href, performance.timeOrigin);
}
