// The invoicing app's behaviour. Each release brings its own markup, and its way to open a modal.
const one = (selector) => document.querySelector(selector);
const money = (amount) => `$${Number(amount).toLocaleString("en-US", { minimumFractionDigits: 2 })}`;
const PAGE_SIZE = 5;

async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) })).json();
}

function values(form) {
  const fields = [...form.elements].filter((field) => field.name && (field.type !== "radio" || field.checked));
  return Object.fromEntries(fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]));
}

function fill(form, record) {
  form.reset();
  for (const [name, value] of Object.entries(record)) {
    const field = form.elements[name];
    if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
}

export async function start(view) {
  const state = { invoices: [], customers: [], page: 1, query: "", status: "All", current: null };
  const modal = (name, verb) => view.modal(one(`.${name}-modal`), verb);

  function draw() {
    const found = state.invoices
      .filter((invoice) => ["All", invoice.status].includes(state.status))
      .filter((invoice) => invoice.customer.toLowerCase().includes(state.query.toLowerCase()));
    const shown = found.slice((state.page - 1) * PAGE_SIZE, state.page * PAGE_SIZE);
    const sum = (status) => state.invoices.reduce((all, each) => all + (each.status === status ? +each.amount : 0), 0);
    one("#invoices tbody").innerHTML = shown.map((invoice) => view.invoice(invoice, money(invoice.amount))).join("");
    one("#customers tbody").innerHTML = state.customers.map((each) => view.customer(each, money(each.credit))).join("");
    one(".pagination").innerHTML = view.pages(Math.ceil(found.length / PAGE_SIZE), state.page);
    one(".count").textContent = `Showing ${shown.length} of ${found.length} invoices`;
    one(".figures").innerHTML = ["Open", "Overdue", "Paid"].map((name) => view.figure(name, money(sum(name)))).join("");
  }

  async function load(message) {
    [state.invoices, state.customers] = await Promise.all([api("GET", "invoices"), api("GET", "customers")]);
    draw();
    if (message) one(".messages").innerHTML = view.message(message);
  }

  function edit(invoice) {
    state.current = invoice;
    one(".invoice-modal .modal-title").textContent = invoice ? `Edit ${invoice.number}` : "New invoice";
    fill(one(".invoice-modal form"), invoice ?? {});
    modal("invoice", "show");
  }

  const actions = {
    add: () => edit(null),
    edit,
    ask(invoice) {
      state.current = invoice;
      one(".delete-modal .modal-body").textContent = `Delete invoice ${invoice.number}? This cannot be undone.`;
      modal("delete", "show");
    },
    async remove() {
      await api("DELETE", `invoices/${state.current.id}`);
      modal("delete", "hide");
      load(`Invoice ${state.current.number} deleted`);
    },
    async pay(invoice) {
      await api("POST", `invoices/${invoice.id}/pay`, { status: "Paid" });
      load(`Invoice ${invoice.number} marked as paid`);
    },
    async remind(invoice) {
      await api("POST", `invoices/${invoice.id}/remind`, { reminded: true });
      load(`Reminder sent to ${invoice.customer}`);
    },
    async cancel(invoice) {
      await api("POST", `invoices/${invoice.id}/void`, { status: "Void" });
      load(`Invoice ${invoice.number} voided`);
    },
    async archive() {
      const ids = [...document.querySelectorAll("#invoices tbody :checked")].map((box) => box.closest("tr").dataset.id);
      const archived = await Promise.all(ids.map((id) => api("POST", `invoices/${id}/archive`, { status: "Archived" })));
      load(`Archived: ${archived.map((invoice) => invoice.number).join(", ")}`);
    },
    page(_, link) {
      state.page = Number(link.dataset.page);
      draw();
    },
    filter(_, link) {
      Object.assign(state, { status: link.textContent, page: 1 });
      draw();
    },
  };

  const forms = {
    async search({ query }) {
      Object.assign(state, { query, page: 1 });
      draw();
    },
    async invoice(fields) {
      const created = { ...fields, number: `INV-${1001 + state.invoices.length}`, status: "Draft" };
      const saved = await (state.current ? api("PUT", `invoices/${state.current.id}`, fields) : api("POST", "invoices", created));
      modal("invoice", "hide");
      load(`Saved ${saved.number}: ${saved.customer}, ${money(saved.amount)}, ${saved.terms}${saved.attach ? ", with PDF" : ""}`);
    },
    async customer(fields) {
      await api("POST", "customers", fields);
      load(`Added ${fields.name} (${fields.email})`);
    },
    async settings(fields) {
      const saved = await api("PUT", view.settingsPath, fields);
      load(`${saved.company} bills in ${saved.currency} on ${saved.paper}, reminders ${saved.reminders ? "on" : "off"}`);
    },
  };

  document.addEventListener("click", (event) => {
    const control = event.target.closest("[class*=js-]");
    if (!control) return;
    event.preventDefault();
    const id = Number(control.closest("tr")?.dataset.id);
    const action = actions[control.className.match(/js-(\w+)/)[1]];
    action(state.invoices.find((invoice) => invoice.id === id), control);
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    forms[event.target.dataset.form](values(event.target));
  });
  fill(one("#settings form"), await api("GET", "settings/1"));
  load();
}
