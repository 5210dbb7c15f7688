import "bootstrap/dist/css/bootstrap.css";
import "bootstrap-icons/font/bootstrap-icons.css";
import { Modal } from "bootstrap";
import { start } from "../app.js";

const colours = { Open: "primary", Overdue: "danger", Paid: "success" };

start({
  settingsPath: "v2/settings/1",
  modal: (element, verb) => Modal.getOrCreateInstance(element)[verb](),
  message: (text) => `<div class="alert alert-success alert-dismissible" role="alert">${text}
    <button type="button" class="btn-close" data-bs-dismiss="alert" aria-label="Close"></button></div>`,
  figure: (name, amount) => `<div class="col-md-4"><div class="card mb-3">
    <div class="card-header">${name} total</div><div class="card-body"><p class="card-text fw-bold">${amount}</p></div></div></div>`,
  pages: (count, current) =>
    Array.from({ length: count }, (_, index) => index + 1)
      .map((page) => `<li class="page-item ${page === current ? "active" : ""}"><a href="#" class="page-link js-page" data-page="${page}">${page}</a></li>`)
      .join(""),
  customer: (customer, credit) => `<tr><th scope="row">${customer.name}</th><td>${customer.email}</td><td>${credit}</td></tr>`,
  invoice: (invoice, amount) => `<tr data-id="${invoice.id}">
    <td><input class="form-check-input" type="checkbox" aria-label="Select ${invoice.number}"></td>
    <th scope="row">${invoice.number}</th><td>${invoice.customer}</td>
    <td class="text-end">${amount}</td>
    <td><span class="badge text-bg-${colours[invoice.status] ?? "secondary"}">${invoice.status}</span></td>
    <td class="text-end"><div class="btn-group btn-group-sm" role="group">
      <button class="btn btn-outline-secondary js-edit" title="Edit"><i class="bi bi-pencil"></i></button>
      <button class="btn btn-outline-danger js-ask" aria-label="Delete"><i class="bi bi-trash"></i></button>
      <div class="btn-group btn-group-sm" role="group">
        <button class="btn btn-outline-secondary dropdown-toggle" data-bs-toggle="dropdown">More</button>
        <ul class="dropdown-menu dropdown-menu-end">
          <li><button type="button" class="dropdown-item js-pay">Record payment</button></li>
          <li><button type="button" class="dropdown-item js-remind">Send reminder</button></li>
          <li><hr class="dropdown-divider"></li>
          <li><button type="button" class="dropdown-item js-cancel">Void</button></li>
        </ul>
      </div>
    </div></td></tr>`,
});
