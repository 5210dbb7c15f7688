// Where an element is, in two forms. One survives a change of class, and the other a toast that comes between siblings.
function addresses(element) {
  const above = (node) => (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentNode);
  const byTag = (node) => node.localName;
  const byClass = (node) => `${node.localName}.${node.classList[0] ?? ""}`;
  return [byTag, byClass].map((name) => {
    let address = "";
    for (let node = element; node.parentNode; node = above(node)) {
      const alike = [...node.parentNode.children].filter((sibling) => name(sibling) === name(node));
      address = `${name(node)}[${alike.indexOf(node)}]/${address}`;
    }
    return address;
  });
}

// Short HTML for a person to read: the element, inside its control if it is only a part of one.
function sketch(element) {
  const control = element.closest("a, button, label, [role=button], [role=tab], [role=menuitem]") ?? element;
  return control.outerHTML
    .replace(/<!--.*?-->| (d|style|xmlns|viewBox|stroke[\w-]*|fill)="[^"]*"/g, "")
    .replace(/(class="[^"]{50})[^"]+/g, "$1…")
    .replace(/\s+/g, " ")
    .slice(0, 500);
}
