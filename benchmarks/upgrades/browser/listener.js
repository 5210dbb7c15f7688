// Reports where input lands. It sends a GET, which no runner takes for a write.
const send = window.fetch.bind(window);
let typedInto = null;

function report(event) {
  const target = event.composedPath()[0];
  // A driver sets these with events of its own making.
  const isSetDirectly = target.matches?.("select, [type^=date], [type=time], [type=month], [type=range], [type=color]");
  if (!(target instanceof Element) || !(event.isTrusted || (isSetDirectly && event.type === "input"))) return;
  if (event.type === "input" && target === typedInto) return;
  typedInto = event.type === "input" && !isSetDirectly ? target : null;
  const values = { time: Date.now(), kind: event.type, addresses: addresses(target).join(" "), html: sketch(target) };
  send(`${location.origin}/__bench/touch?${new URLSearchParams(values)}`, { keepalive: true }).catch(() => {});
}

for (const kind of ["pointerdown", "click", "input"]) window.addEventListener(kind, report, true);
// The next step may type into the same field, and must be heard too.
window.addEventListener("select", () => (typedInto = null), true);
