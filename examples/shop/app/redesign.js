// The same flow with new ids, classes and structure, and a few new labels. No locator of the suite finds anything here.

const REDESIGN = {
  frame: (page) => `
    <div class="kc-shell">
      <aside class="kc-rail">
        <div class="kc-logo">Kettle &amp; Crate</div>
        ${state.user ? `
          <p class="kc-muted">Hello, ${state.user.name}</p>
          <nav>
            <button class="kc-link" data-does="browse">Products</button>
            <button class="kc-link" data-does="openCart">Basket (${state.cart.length})</button>
            <button class="kc-link" data-does="signOut">Log out</button>
          </nav>` : ""}
      </aside>
      <main class="kc-page">${page}</main>
    </div>`,

  signIn: () => `
    <h1>Welcome back</h1>
    <form class="kc-stack" data-does="signIn">
      ${state.refused ? '<div class="kc-alert" role="alert">Those details do not match an account</div>' : ""}
      <label class="kc-field"><span>Email address</span><input name="email" type="email" required></label>
      <label class="kc-field"><span>Password</span><input name="password" type="password" required></label>
      <div><button class="kc-cta">Log in</button></div>
    </form>`,

  products: () => `
    <h1>${count(found().length, "product")}</h1>
    <form class="kc-finder" role="search" data-does="search">
      <input name="query" type="search" placeholder="Search products" value="${asText(state.query)}">
      <button class="kc-cta">Search</button>
    </form>
    <ul class="kc-shelf">${found().toSorted((first, second) => second.price - first.price).map((product) => `
      <li class="kc-item">
        ${picture(product)}
        <div><h3>${product.name}</h3><small class="kc-muted">${product.note}</small></div>
        <b>${money(product.price)}</b>
        <div><button class="kc-cta" data-does="add" value="${product.id}">Add to basket</button></div>
      </li>`).join("")}
    </ul>`,

  cart: () => `
    <h1>Your basket</h1>
    <ul class="kc-shelf">${state.cart.map((product, index) => `
      <li class="kc-item">
        ${picture(product)}
        <h3>${product.name}</h3>
        <b>${money(product.price)}</b>
        <div><button class="kc-link" data-does="remove" value="${index}">Remove</button></div>
      </li>`).join("")}
    </ul>
    <footer class="kc-sum">
      <b>Total: ${total()}</b>
      <button class="kc-cta" data-does="checkOut" ${state.cart.length ? "" : "disabled"}>Go to checkout</button>
    </footer>`,

  checkout: () => `
    <h1>Delivery</h1>
    <form class="kc-stack" data-does="placeOrder">
      <label class="kc-field"><span>Delivery address</span><input name="address" required></label>
      <footer class="kc-sum"><b>Total: ${total()}</b><button class="kc-cta">I'll take it</button></footer>
    </form>`,

  confirmation: () => `
    <h1>Order ${state.order.number} is confirmed</h1>
    <p class="kc-muted">We are sending ${count(state.order.items, "item")} to ${asText(state.order.address)}</p>`,
};
