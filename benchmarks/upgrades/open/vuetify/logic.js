// The stock app's state and behaviour, which the port leaves as they are.
async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) })).json();
}

export const logic = (paths) => ({
  data: () => ({
    section: "products",
    products: [],
    orders: [],
    settings: {},
    categories: ["Accessories", "Furniture", "Lighting"],
    query: "",
    category: "All",
    selected: [],
    draft: {},
    reason: "",
    editing: false,
    deleting: false,
    rejecting: false,
    tab: 0,
    message: "",
    notifying: false,
  }),
  computed: {
    shown() {
      return this.products.filter((product) => ["All", product.category].includes(this.category));
    },
    units() {
      return this.products.reduce((sum, product) => sum + Number(product.stock), 0);
    },
    pending() {
      return this.orders.filter((order) => order.status === "Pending").length;
    },
  },
  async created() {
    this.settings = await api("GET", "settings/1");
    await this.load();
  },
  methods: {
    async load(message) {
      [this.products, this.orders] = await Promise.all([api("GET", "products"), api("GET", "orders")]);
      this.editing = this.deleting = this.rejecting = false;
      if (message) Object.assign(this, { message, notifying: true });
    },
    open(dialog, record) {
      this.draft = { ...(record ?? { name: "", category: null, stock: "", listed: false }) };
      this[dialog] = true;
    },
    async save() {
      const { id } = this.draft;
      const saved = await (id ? api("PUT", `products/${id}`, this.draft) : api("POST", "products", { ...this.draft, sku: "NEW-001" }));
      this.load(`Saved ${saved.name}: ${saved.stock} in ${saved.category}, ${saved.listed ? "listed" : "unlisted"}`);
    },
    async remove() {
      await api("DELETE", `products/${this.draft.id}`);
      this.load(`Deleted ${this.draft.name}`);
    },
    async bulk(action, word) {
      const chosen = this.selected;
      await Promise.all(chosen.map(({ id }) => api("POST", `products/${id}/${action}`, { listed: action === "list" })));
      this.selected = [];
      this.load(`${word}: ${chosen.map((product) => product.name).join(", ")}`);
    },
    async approve(order) {
      await api("POST", `orders/${order.id}/${paths.approve}`, { status: "Approved" });
      this.load(`${order.code} approved`);
    },
    async reject() {
      await api("POST", `orders/${this.draft.id}/reject`, { status: "Rejected", reason: this.reason });
      this.load(`${this.draft.code} rejected: ${this.reason}`);
    },
    async saveSettings() {
      const saved = await api("PUT", "settings/1", this.settings);
      this.load(`${saved.digest} digest below ${saved.threshold} units, reordering ${saved.reorder ? "on" : "off"}`);
    },
  },
});
