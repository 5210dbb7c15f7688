import "bootstrap/dist/css/bootstrap.css";
import $ from "jquery";
import { start } from "../app.js";

// Bootstrap 3 looks for a global, and an import would run before it is set.
window.jQuery = $;
require("bootstrap/dist/js/bootstrap.js");

const colours = { Open: "primary", Overdue: "danger", Paid: "success" };

start({
  settingsPath: "settings/1",
  modal: (element, verb) => $(element).modal(verb),
  message: (text) => `<div class="alert alert-success alert-dismissible" role="alert">
    <button type="button" class="close" data-dismiss="alert" aria-label="Close"><span>&times;</span></button>${text}</div>`,
  figure: (name, amount) => `<div class="col-sm-4"><div class="panel panel-default">
    <div class="panel-heading">${name} total</div><div class="panel-body"><strong>${amount}</strong></div></div></div>`,
  pages: (count, current) =>
    Array.from({ length: count }, (_, index) => index + 1)
      .map((page) => `<li class="${page === current ? "active" : ""}"><a href="#" class="js-page" data-page="${page}">${page}</a></li>`)
      .join(""),
  customer: (customer, credit) => `<tr><td>${customer.name}</td><td>${customer.email}</td><td>${credit}</td></tr>`,
  invoice: (invoice, amount) => `<tr data-id="${invoice.id}">
    <td><input type="checkbox"></td><td>${invoice.number}</td><td>${invoice.customer}</td>
    <td class="text-right">${amount}</td>
    <td><span class="label label-${colours[invoice.status] ?? "default"}">${invoice.status}</span></td>
    <td class="text-right"><div class="btn-group btn-group-xs">
      <button class="btn btn-default js-edit" title="Edit"><span class="glyphicon glyphicon-pencil"></span></button>
      <button class="btn btn-default js-ask">Delete</button>
      <div class="btn-group btn-group-xs">
        <button class="btn btn-default dropdown-toggle" data-toggle="dropdown">More <span class="caret"></span></button>
        <ul class="dropdown-menu dropdown-menu-right">
          <li><a href="#" class="js-pay">Mark as paid</a></li>
          <li><a href="#" class="js-remind">Send reminder</a></li>
          <li class="divider"></li>
          <li><a href="#" class="js-cancel">Void</a></li>
        </ul>
      </div>
    </div></td></tr>`,
});
