// The state of a checkbox, which may also be partly on.

Object.assign(calls, {
  toggleState(id) {
    const element = elementOf(id);
    const declared = attributeOf(element, 'aria-checked') ?? attributeOf(element, 'aria-pressed');
    if ((element.type === 'checkbox' && element.indeterminate) || declared === 'mixed') return 'mixed';
    return checkedOf(element) ? 'on' : 'off';
  },
});
