// What every release shares: the products, the state and what each control does.
// A release passes `openShop` its pages, and any behaviour of its own. Nothing is stored, so each visit starts afresh.

const ACCOUNT = { name: "Ana", email: "ana@example.com", password: "teapot-42" };

const PRODUCTS = [
  { id: "mug", name: "Stoneware mug", note: "Glazed by hand, 350 ml", price: 18, hue: 18,
    drawing: "M36 22h42v34a10 10 0 0 1-10 10H46a10 10 0 0 1-10-10zM78 30h5a10 10 0 0 1 0 22h-5" },
  { id: "kettle", name: "Gooseneck kettle", note: "Brushed steel, 1 litre", price: 64, hue: 205,
    drawing: "M47 28h28l6 38H41zM55 28v-7h12v7M42 58c-16 0-8-28-22-30M76 33h14l6 22" },
  { id: "teapot", name: "Glass teapot", note: "With a fine steel filter", price: 36, hue: 160,
    drawing: "M48 66a23 23 0 1 1 24 0zM60 23v-7M38 52L22 32h10l7 6M81 36c18-4 18 22 0 20" },
  { id: "tea", name: "Smoked black tea", note: "Loose leaf, 100 g", price: 12, hue: 42,
    drawing: "M42 26h36v40H42zM39 17h42v9H39zM52 55c0-12 6-17 16-17 0 12-6 17-16 17z" },
  { id: "grinder", name: "Hand grinder", note: "Ceramic burrs, walnut knob", price: 48, hue: 280,
    drawing: "M47 30h26v36H47zM47 50h26M60 30V20h26v-7" },
  { id: "scale", name: "Brewing scale", note: "Timer built in", price: 42, hue: 345,
    drawing: "M32 44h56v20H32zM38 34h44M60 34v10M52 54h16" },
];

const state = { page: "signIn", user: null, refused: false, query: "", cart: [], order: null };

const money = (amount) => `$${amount.toFixed(2)}`;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const total = () => money(state.cart.reduce((sum, product) => sum + product.price, 0));
const found = () => PRODUCTS.filter(({ name }) => name.toLowerCase().includes(state.query.toLowerCase()));
const asText = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const picture = ({ hue, drawing }) =>
  `<svg viewBox="0 0 120 80" style="--hue: ${hue}" aria-hidden="true"><path d="${drawing}"/></svg>`;

// Opened as a file, the shop has no server to tell.
async function post(path, data) {
  if (location.protocol === "file:") return true;
  const reply = await fetch(path, { method: "POST", body: JSON.stringify(data) }).catch(() => null);
  return Boolean(reply?.ok);
}

// Each returns the change that it makes to the state.
const BEHAVIOUR = {
  signIn: ({ email, password }) =>
    email === ACCOUNT.email && password === ACCOUNT.password ? { user: ACCOUNT, page: "products" } : { refused: true },
  signOut: () => ({ user: null, refused: false, cart: [], query: "", page: "signIn" }),
  search: ({ query }) => ({ query: query.trim(), page: "products" }),
  browse: () => ({ query: "", page: "products" }),
  add: (id) => ({ cart: [...state.cart, PRODUCTS.find((product) => product.id === id)] }),
  remove: (index) => ({ cart: state.cart.filter((_, position) => position !== Number(index)) }),
  openCart: () => ({ page: "cart" }),
  checkOut: () => ({ page: "checkout" }),
  placeOrder: async ({ address }) => {
    const isAccepted = await post("/api/orders", { address, products: state.cart.map(({ id }) => id) });
    if (!isAccepted) return { page: "cart" };
    const order = { number: (state.order?.number ?? 1000) + 1, items: state.cart.length, address };
    return { order, cart: [], page: "confirmation" };
  },
};

function openShop(pages, changes = {}) {
  const behaviour = { ...BEHAVIOUR, ...changes };
  const update = (change) => {
    Object.assign(state, change);
    document.body.innerHTML = pages.frame(pages[state.page]());
  };
  addEventListener("submit", async (event) => {
    event.preventDefault();
    update(await behaviour[event.target.dataset.does](Object.fromEntries(new FormData(event.target))));
  });
  addEventListener("click", (event) => {
    const button = event.target.closest("button[data-does]");
    if (button) update(behaviour[button.dataset.does](button.value));
  });
  addEventListener("DOMContentLoaded", () => update({}));
}
