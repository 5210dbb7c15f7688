import { Modal, Toast } from 'bootstrap';
import 'bootstrap/dist/css/bootstrap.css';
import { booked, byName, CITIES, COUNTRIES, CUSTOMERS, EXTRAS } from './data.js';

const options = (texts, chosen) => texts.map((text) => `<option ${text === chosen ? 'selected' : ''}>${text}</option>`).join('');
const field = (id, label, control) => `<div class="mb-3"><label class="form-label" for="${id}">${label}</label>${control}</div>`;
const toggle = (id, label) => `<div class="form-check form-switch mb-3"><input class="form-check-input" type="checkbox" role="switch" id="${id}">
  <label class="form-check-label" for="${id}">${label}</label></div>`;
const tab = (id, label, state) => `<li class="nav-item"><button class="nav-link ${state}" data-bs-toggle="tab" data-bs-target="#${id}">${label}</button></li>`;
const $ = (id) => document.getElementById(id);

$('app').innerHTML = `
<ul class="nav nav-tabs" role="tablist">${tab('booking', 'Book', 'active')}${tab('customers', 'Customers', '')}</ul>
<div class="tab-content p-3">
  <form class="tab-pane fade show active" id="booking">
    ${field('country', 'Country', `<select class="form-select" id="country">${options(COUNTRIES, 'Spain')}</select>`)}
    ${field('extras', 'Extras', `<select class="form-select" multiple id="extras">${options(EXTRAS, 'Express')}</select>`)}
    ${field('city', 'City', `<input class="form-control" list="cities" id="city"><datalist id="cities">${options(CITIES)}</datalist>`)}
    ${field('date', 'Delivery date', '<input class="form-control" type="date" id="date">')}
    ${toggle('wrap', 'Gift wrap')}
    ${field('volume', 'Volume', '<input class="form-range" type="range" step="5" value="20" id="volume">')}
    <button class="btn btn-primary">Book</button>
  </form>
  <div class="tab-pane fade" id="customers">
    <table class="table"><thead><tr><th><a href="#" id="sort">Name</a><th>Status<th>Actions</thead><tbody id="rows"></tbody></table>
  </div>
</div>
<div class="modal fade" id="dialog" tabindex="-1"><div class="modal-dialog"><form class="modal-content" id="editor">
  <div class="modal-header"><h5 class="modal-title">Edit customer</h5></div>
  <div class="modal-body">${field('name', 'Name', '<input class="form-control" id="name">')}${toggle('active', 'Active')}</div>
  <div class="modal-footer"><button class="btn btn-primary">Save</button></div>
</form></div></div>
<div class="toast-container position-fixed bottom-0 end-0 p-3"><div class="toast" role="alert" id="toast"><div class="toast-body"></div></div></div>`;

let rows = CUSTOMERS;
let edited;

function toast(text) {
  $('toast').firstChild.textContent = text;
  Toast.getOrCreateInstance($('toast')).show();
}

function draw() {
  $('rows').innerHTML = rows.map(({ id, name, status }) => `<tr data-id="${id}"><th scope="row">${name}<td><span class="badge text-bg-info">${status}</span>
    <td><div class="btn-group"><button class="btn btn-light edit">Edit</button><button class="btn btn-light dropdown-toggle" data-bs-toggle="dropdown">More</button>
    <ul class="dropdown-menu"><li><button class="dropdown-item delete">Delete</button></ul></div>`).join('');
}

$('booking').onsubmit = () => {
  const extras = [...$('extras').selectedOptions].map((option) => option.value);
  booked({ country: $('country').value, extras, city: $('city').value, date: $('date').value, wrap: $('wrap').checked, volume: $('volume').value });
  toast('Booking saved');
  return false;
};
$('sort').addEventListener('click', () => draw(rows.sort(byName)));
$('rows').addEventListener('click', ({ target }) => {
  const row = rows.find(({ id }) => id === Number(target.closest('tr').dataset.id));
  if (target.matches('.edit')) {
    edited = row;
    $('name').value = row.name;
    $('active').checked = row.status === 'Active';
    Modal.getOrCreateInstance($('dialog')).show();
  } else if (target.matches('.delete')) {
    tell(`deleted ${row.id}`);
    draw(rows = rows.filter((other) => other !== row));
  }
});
$('editor').onsubmit = () => {
  Object.assign(edited, { name: $('name').value, status: $('active').checked ? 'Active' : 'Paused' });
  tell(`saved ${edited.id}, ${edited.name}, ${edited.status}`);
  Modal.getInstance($('dialog')).hide();
  draw();
  toast('Customer saved');
  return false;
};
draw();
