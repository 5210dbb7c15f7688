// The events of a native drag, in the order of the HTML standard, for a browser whose driver never ends one with a drop.

const MOUSE_EVENTS = ['move', 'over', 'out', 'enter', 'leave', 'up'].flatMap((kind) => [`mouse${kind}`, `pointer${kind}`]);

class ReplayedDrag {
  constructor({ data, effectAllowed }) {
    this.transfer = new DataTransfer();
    for (const [type, value] of data) this.transfer.setData(type, value);
    // A transfer that a script has made ignores what is assigned to these.
    Object.defineProperty(this.transfer, 'effectAllowed', { value: effectAllowed, writable: true });
    Object.defineProperty(this.transfer, 'dropEffect', { value: 'none', writable: true });
    this.source = null;
    this.under = null;
    this.isAccepted = false;
  }

  static contentsOf(transfer) {
    const types = [...transfer.types].filter((type) => type !== 'Files' && !type.includes('x-moz-'));
    return { data: types.map((type) => [type, transfer.getData(type)]), effectAllowed: transfer.effectAllowed };
  }

  // True if the app has cancelled the event.
  send(type, element, relatedTarget = null) {
    const [clientX, clientY] = this.point;
    const event = new DragEvent(type, {
      bubbles: true, composed: true, cancelable: !['dragleave', 'dragend'].includes(type), view: window, relatedTarget,
      clientX, clientY, screenX: clientX + screenX, screenY: clientY + screenY,
    });
    Object.defineProperty(event, 'dataTransfer', { value: this.transfer });
    return !element.dispatchEvent(event);
  }

  // False if the app refuses the drag.
  start(source, point) {
    Object.assign(this, { source, point });
    if (this.send('dragstart', source)) return false;
    source.dispatchEvent(new PointerEvent('pointercancel', { bubbles: true, composed: true, pointerType: 'mouse', isPrimary: true }));
    return true;
  }

  allows(effect) {
    const allowed = this.transfer.effectAllowed.toLowerCase();
    return effect !== 'none' && (['all', 'uninitialized'].includes(allowed) || allowed.includes(effect));
  }

  moveTo(point) {
    this.point = point;
    if (this.source) this.send('drag', this.source);
    const [left, under] = [this.under, elementAt(...point)];
    this.under = under;
    if (under && under !== left) this.send('dragenter', under, left);
    if (left && under !== left) this.send('dragleave', left, under);
    this.transfer.dropEffect = ['move', 'copy', 'link'].find((effect) => this.allows(effect)) || 'none';
    this.isAccepted = !!under && this.send('dragover', under) && this.allows(this.transfer.dropEffect);
  }

  // The effect that the drop had.
  drop() {
    if (this.under) this.send(this.isAccepted ? 'drop' : 'dragleave', this.under);
    return this.isAccepted ? this.transfer.dropEffect : 'none';
  }

  end(effect) {
    this.transfer.dropEffect = effect;
    this.send('dragend', this.source);
  }
}
