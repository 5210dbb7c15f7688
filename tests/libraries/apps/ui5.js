import { setDefaultFontLoading } from '@ui5/webcomponents-base/dist/config/Fonts.js';
import '@ui5/webcomponents/dist/Button.js';
import '@ui5/webcomponents/dist/ComboBox.js';
import '@ui5/webcomponents/dist/ComboBoxItem.js';
import '@ui5/webcomponents/dist/DatePicker.js';
import '@ui5/webcomponents/dist/Dialog.js';
import '@ui5/webcomponents/dist/Input.js';
import '@ui5/webcomponents/dist/Label.js';
import '@ui5/webcomponents/dist/Menu.js';
import '@ui5/webcomponents/dist/MenuItem.js';
import '@ui5/webcomponents/dist/MultiComboBox.js';
import '@ui5/webcomponents/dist/MultiComboBoxItem.js';
import '@ui5/webcomponents/dist/Option.js';
import '@ui5/webcomponents/dist/Select.js';
import '@ui5/webcomponents/dist/Slider.js';
import '@ui5/webcomponents/dist/Switch.js';
import '@ui5/webcomponents/dist/Tab.js';
import '@ui5/webcomponents/dist/TabContainer.js';
import '@ui5/webcomponents/dist/Table.js';
import '@ui5/webcomponents/dist/TableCell.js';
import '@ui5/webcomponents/dist/TableHeaderCell.js';
import '@ui5/webcomponents/dist/TableHeaderRow.js';
import '@ui5/webcomponents/dist/TableRow.js';
import '@ui5/webcomponents/dist/Toast.js';
import { registerLocaleDataLoader } from '@ui5/webcomponents-base/dist/asset-registries/LocaleData.js';
import english from '@ui5/webcomponents-localization/dist/generated/assets/cldr/en.json';
import { booked, byName, CITIES, COUNTRIES, CUSTOMERS, EXTRAS } from './data.js';

// Both would otherwise come from the internet.
setDefaultFontLoading(false);
registerLocaleDataLoader('en', async () => english);

const items = (tag, texts, chosen) => texts.map((text) => `<${tag} text="${text}" ${text === chosen ? 'selected' : ''}>${tag === 'ui5-option' ? text : ''}</${tag}>`).join('');
const field = (id, label, tag, attributes = '', content = '') =>
  `<div style="margin: 12px"><ui5-label for="${id}" show-colon style="width: 120px">${label}</ui5-label><${tag} id="${id}" ${attributes}>${content}</${tag}></div>`;
const $ = (id) => document.getElementById(id);

$('app').innerHTML = `
<ui5-tabcontainer>
  <ui5-tab text="Book" selected><form id="booking">
    ${field('country', 'Country', 'ui5-select', '', items('ui5-option', COUNTRIES, 'Spain'))}
    ${field('extras', 'Extras', 'ui5-multi-combobox', 'style="width: 400px"', items('ui5-mcb-item', EXTRAS, 'Express'))}
    ${field('city', 'City', 'ui5-combobox', '', items('ui5-cb-item', CITIES))}
    ${field('date', 'Delivery date', 'ui5-date-picker', 'value-format="yyyy-MM-dd" display-format="yyyy-MM-dd"')}
    ${field('wrap', 'Gift wrap', 'ui5-switch')}
    ${field('volume', 'Volume', 'ui5-slider', 'step="5" value="20" style="width: 300px"')}
    <ui5-button type="Submit">Book</ui5-button>
  </form></ui5-tab>
  <ui5-tab text="Customers"><ui5-table id="table">
    <ui5-table-header-row slot="headerRow">
      <ui5-table-header-cell id="sort">Name</ui5-table-header-cell><ui5-table-header-cell>Status</ui5-table-header-cell><ui5-table-header-cell>Actions</ui5-table-header-cell>
    </ui5-table-header-row>
  </ui5-table></ui5-tab>
</ui5-tabcontainer>
<ui5-menu id="menu"><ui5-menu-item text="Delete"></ui5-menu-item></ui5-menu>
<ui5-dialog id="dialog" header-text="Edit customer">
  ${field('name', 'Name', 'ui5-input')}${field('active', 'Active', 'ui5-switch')}
  <ui5-button slot="footer" id="save">Save</ui5-button>
</ui5-dialog>
<ui5-toast id="toast"></ui5-toast>`;

let rows = CUSTOMERS;
let current;

const toast = (textContent) => Object.assign($('toast'), { textContent, open: true });

function draw() {
  $('table').querySelectorAll('ui5-table-row').forEach((row) => row.remove());
  $('table').insertAdjacentHTML('beforeend', rows.map(({ id, name, status }) => `<ui5-table-row row-key="${id}">
    <ui5-table-cell>${name}</ui5-table-cell><ui5-table-cell>${status}</ui5-table-cell>
    <ui5-table-cell><ui5-button class="edit">Edit</ui5-button><ui5-button class="more">More</ui5-button></ui5-table-cell></ui5-table-row>`).join(''));
}

$('booking').onsubmit = () => {
  const extras = $('extras').items.filter((item) => item.selected).map((item) => item.text);
  const country = $('country').selectedOption.textContent;
  booked({ country, extras, city: $('city').value, date: $('date').value, wrap: $('wrap').checked, volume: $('volume').value });
  toast('Booking saved');
  return false;
};
$('sort').addEventListener('click', () => draw(rows.sort(byName)));
$('table').addEventListener('click', ({ target }) => {
  current = rows.find(({ id }) => id === Number(target.closest('ui5-table-row')?.rowKey));
  if (target.matches('.more')) Object.assign($('menu'), { opener: target, open: true });
  if (!target.matches('.edit')) return;
  $('name').value = current.name;
  $('active').checked = current.status === 'Active';
  $('dialog').open = true;
});
$('menu').addEventListener('item-click', () => {
  tell(`deleted ${current.id}`);
  draw(rows = rows.filter((row) => row !== current));
});
$('save').addEventListener('click', () => {
  Object.assign(current, { name: $('name').value, status: $('active').checked ? 'Active' : 'Paused' });
  tell(`saved ${current.id}, ${current.name}, ${current.status}`);
  $('dialog').open = false;
  draw();
  toast('Customer saved');
});
draw();
