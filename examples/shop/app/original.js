// The pages that the suite was written for.

const ORIGINAL = {
  frame: (page) => `
    <header class="top">
      <strong class="brand">Kettle &amp; Crate</strong>
      ${state.user ? `
        <span class="greeting">Hello, ${state.user.name}</span>
        <button id="browse" data-does="browse">Products</button>
        <button id="open-cart" data-does="openCart">Cart (${state.cart.length})</button>
        <button id="sign-out" data-does="signOut">Sign out</button>` : ""}
    </header>
    <main>${page}</main>`,

  signIn: () => `
    <form class="panel" data-does="signIn">
      <h1>Welcome back</h1>
      ${state.refused ? '<p class="error" role="alert">Those details do not match an account</p>' : ""}
      <label for="email">Email</label>
      <input id="email" name="email" type="email" required>
      <label for="password">Password</label>
      <input id="password" name="password" type="password" required>
      <button id="sign-in" class="primary">Sign in</button>
    </form>`,

  products: () => `
    <div class="toolbar">
      <h1>${count(found().length, "product")}</h1>
      <form role="search" data-does="search">
        <input id="search" name="query" type="search" placeholder="Search products" value="${asText(state.query)}">
        <button id="search-button">Search</button>
      </form>
    </div>
    <div class="products">${found().map((product) => `
      <article id="product-${product.id}" class="card">
        ${picture(product)}
        <h2>${product.name}</h2>
        <p class="note">${product.note}</p>
        <span class="price">${money(product.price)}</span>
        <button class="add primary" data-does="add" value="${product.id}">Add to cart</button>
      </article>`).join("")}
    </div>`,

  cart: () => `
    <section class="panel">
      <h1>Your cart</h1>
      <table>${state.cart.map((product, index) => `
        <tr>
          <td>${product.name}</td>
          <td>${money(product.price)}</td>
          <td><button data-does="remove" value="${index}">Remove</button></td>
        </tr>`).join("")}
      </table>
      <p class="total">Total: ${total()}</p>
      <button id="checkout" class="primary" data-does="checkOut" ${state.cart.length ? "" : "disabled"}>Checkout</button>
    </section>`,

  checkout: () => `
    <form class="panel" data-does="placeOrder">
      <h1>Delivery</h1>
      <label for="address">Delivery address</label>
      <input id="address" name="address" required>
      <p class="total">Total: ${total()}</p>
      <button id="place-order" class="primary">Place order</button>
    </form>`,

  confirmation: () => `
    <section class="panel">
      <h1>Order ${state.order.number} is confirmed</h1>
      <p>We are sending ${count(state.order.items, "item")} to ${asText(state.order.address)}</p>
    </section>`,
};
