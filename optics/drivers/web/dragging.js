// Watching one drag in a frame. `dragging.py` moves the mouse, and judges what is seen here.

const BOX_COLUMN = 10;
const ROOM_TO_LIFT = 40;

let drag = null;

// The browser has decided what is dragged and with which data, and the rest of the drag is replayed.
function replayInstead(event) {
  withhold(event);
  const replay = new ReplayedDrag(ReplayedDrag.contentsOf(event.dataTransfer));
  if (replay.start(event.composedPath()[0], [event.clientX, event.clientY])) drag.replay = replay;
}

function watchDrag({ replays }) {
  drag?.listening.abort();
  const listening = new AbortController();
  drag = { listening, digests: [pageDigest()], hasSent: watchSending(listening.signal), isDropped: false };
  const on = (type, listener) => addEventListener(type, listener, { capture: true, signal: listening.signal });
  on('dragstart', (event) => {
    drag.start = event;
    drag.item = event.composedPath()[0];
    drag.neighbours = [drag.item.parentNode, drag.item.previousElementSibling];
    if (replays && event.isTrusted) replayInstead(event);
  });
  // A press alone may select a row, and that is no drag.
  on('pointermove', (event) => { if (event.buttons) drag.digests[1] ??= pageDigest(); });
  on('pointerup', (event) => { drag.isOpaque ||= event.composedPath()[0].localName === 'canvas'; });
  on('dragover', (event) => { drag.over = event; });
  on('drop', (event) => drag.isAbandoned ? withhold(event) : drag.isDropped = true);
  on('click', (event) => event.isTrusted && (drag.isAbandoned || drag.replay) && withhold(event));
  // A page hears nothing of the mouse during a native drag.
  for (const type of MOUSE_EVENTS) on(type, (event) => event.isTrusted && drag.replay && withhold(event));
}

const isNativeDrag = () => !!drag.replay || (!!drag.start && !drag.start.defaultPrevented);

// Some lists move the row while it is dragged over them, and never ask for the drop.
function hasJoinedTarget() {
  const { item, neighbours, target } = drag;
  if (!item?.isConnected || !target) return false;
  const hasMoved = item.parentNode !== neighbours[0] || item.previousElementSibling !== neighbours[1];
  return hasMoved && (isWithin(item, target) || isWithin(target, parentOf(item)));
}

Object.assign(calls, {
  // A node whose box is where the frame's content starts.
  corner() {
    const reading = describe([document.documentElement]);
    reading.rows[0][BOX_COLUMN] = [0, 0, 0, 0];
    return reading;
  },
  watchDrag(options) { watchDrag(options); return null; },
  // Where to take hold of the element, or of what is at the point. Null if something covers it.
  grip(id, point) {
    const element = id ? elementOf(id) : elementAt(...point);
    const grip = id ? gripOf(element) : element;
    const at = id ? holdingPoint(grip) || holdingPoint(element) : point;
    if (!at) return null;
    // A press on selected text would drag the text.
    getSelection().removeAllRanges();
    const { height } = rectOf(element);
    const room = rectOf(closest(element, (outer) => Math.max(rectOf(outer).width, rectOf(outer).height) >= ROOM_TO_LIFT) || element);
    const middle = middleOf(rectOf(element));
    drag.held = { element, height, middle, offset: at.map((each, axis) => each - middle[axis]) };
    drag.isOpaque = drawsByItself(element);
    return { point: at, isWide: room.width >= room.height };
  },
  noteTarget(id) {
    const target = elementOf(id);
    if (isRowLike(target, drag.held)) drag.held.slot = slotOf(target, drag.held);
    return null;
  },
  aimDrop(id, options) {
    drag.target = elementOf(id);
    drag.isOpaque ||= drawsByItself(drag.target);
    drag.dropPoint = dropPointOn(drag.target, drag.held, options);
    return drag.dropPoint();
  },
  isAimedBelowCaption: () => !isRowLike(drag.target, drag.held) && !!areaUnder(drag.target, drag.held?.element),
  dropPoint: () => drag.dropPoint(),
  dragState: () => drag && {
    digest: pageDigest(),
    earlierDigests: drag.digests,
    isAnimating: isPageAnimating(),
    hasSent: drag.hasSent(),
    isOpaque: !!drag.isOpaque,
    isNative: isNativeDrag(),
    isAccepted: !!drag.over?.defaultPrevented,
    isDropped: drag.isDropped || hasJoinedTarget(),
  },
  replayedContents: () => drag.replay ? ReplayedDrag.contentsOf(drag.replay.transfer) : null,
  replayMove(point, contents) {
    drag.replay ||= new ReplayedDrag(contents);
    drag.replay.moveTo(point);
    return null;
  },
  replayDrop: () => drag.replay.drop(),
  replayEnd(effect) { drag?.replay?.end(effect); return null; },
  abandonDrag() { if (drag) drag.isAbandoned = true; return null; },
  endDrag() { drag?.listening.abort(); return drag = null; },
});
