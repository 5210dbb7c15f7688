// Presses and drags.

const SHORTEST_DRAG = 12; // In pixels.

// The press that has begun. It is told of when it ends, which is before the app gets its click.
let press = null;

function isOnScrollbar({ offsetX, offsetY }, element) {
  const isBeyond = element.clientWidth > 0 && (offsetX > element.clientWidth || offsetY > element.clientHeight);
  return isBeyond && (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth);
}

function pressFacts(target) {
  const label = closest(target, (outer) => outer.localName === 'label' || outer.matches('a[href], button'));
  const control = closest(target, isClickable);
  const hoverLabels = hoverLabelsOf(control);
  const approach = approachTo(hoverLabels.some((part) => isWithin(target, part)) ? control : target);
  const facts = { ...whileHidden(hoverLabels, moment), ...approach, kind: 'press', labelled: idsOf(label?.control) };
  forgetApproach(rectOf(control || target));
  return facts;
}

on('pointerdown', (event) => {
  const target = targetOf(event);
  endEntry();
  press = null;
  if (isOnScrollbar(event, target)) return noteScroll('down');
  // The browser draws a native list itself, and tells of the choice.
  if (closest(target, (outer) => outer.localName === 'select')) return;
  const rect = rectOf(target);
  const control = closest(target, isClickable);
  const isOwnControl = control && roleOf(control) && !isSlider(control);
  const hasModifier = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  press = {
    facts: {
      ...pressFacts(target),
      gesture: event.button === 2 ? 'right' : event.button === 1 || hasModifier ? 'modified' : 'press',
      has_modifier: hasModifier,
      offset: [event.clientX - rect.x - rect.width / 2, event.clientY - rect.y - rect.height / 2],
    },
    from: [event.clientX, event.clientY],
    bounds: rectOf(control || target),
    sliders: (isOwnControl ? [] : slidersNear(target)).map((slider) => [slider, sliderValue(slider)]),
    followReaction: watchReaction(target),
  };
});

on('mousedown', (event) => {
  if (press?.facts.gesture === 'press' && event.detail === 2) press.facts.gesture = 'second';
});

function dropOf({ clientX: x, clientY: y }, { from, bounds }) {
  const isFar = Math.hypot(x - from[0], y - from[1]) > SHORTEST_DRAG;
  const hasLeft = !encloses(bounds, { left: x, right: x, top: y, bottom: y });
  return isFar && hasLeft ? [x - from[0], y - from[1]] : null;
}

function tellOfPress({ facts, followReaction }, drop = null) {
  tellOfInput(drop ? { ...facts, gesture: 'drag', drop } : facts);
  followReaction();
}

// Also for a press whose end never comes, since the app has opened a dialog or left the page.
function endPress(event = null) {
  const ended = press;
  press = null;
  // An entry that has begun meanwhile is all that the press did, as on a native slider.
  if (!ended || entry) return;
  const drop = event && dropOf(event, ended);
  if (!ended.sliders.length) {
    const hasSelectedText = drop && event.type === 'pointerup' && getSelection().type === 'Range';
    if (!hasSelectedText) tellOfPress(ended, drop);
    return;
  }
  later(() => {
    const [moved] = ended.sliders.find(([slider, before]) => sliderValue(slider) !== before) || [];
    if (!moved) return tellOfPress(ended, drop);
    const { began, screen } = ended.facts;
    tellOfInput({ kind: 'entry', began, screen, target: idsOf(moved), text: sliderValue(moved) });
  }, 30);
}

on('pointerup drop', (event) => {
  if (event.dataTransfer?.files.length && !press) tell({ kind: 'dropped file' });
  if (press?.facts.gesture !== 'right') endPress(event);
});

on('dragend', () => { press = null; });

// Only a menu of the app's own is a step. The browser's takes the end of the press.
on('contextmenu', (event) => {
  const ended = press;
  press = null;
  if (!ended) return;
  afterListeners(event, () => tellOfPress({ ...ended, facts: { ...ended.facts, gesture: event.defaultPrevented ? 'right' : 'modified' } }));
});

on('input', (event) => {
  const list = targetOf(event);
  // A list that a library draws keeps a hidden native one up to date.
  if (list.localName !== 'select' || !(event.isTrusted || hasOwnBox(list))) return;
  endEntry();
  const options = [...list.selectedOptions].map((option) => tidy(option.label) || option.value);
  tellOfInput({ ...moment(), ...approachTo(list), kind: 'choice', options, takes_several: list.multiple });
  forgetApproach();
}, { trustedOnly: false });
