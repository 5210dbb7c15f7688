import "vuetify/styles";
import "@mdi/font/css/materialdesignicons.css";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify";
import * as components from "vuetify/components";
import { logic } from "../logic.js";

const template = `
<v-app>
  <v-app-bar color="primary">
    <v-app-bar-title>Stockroom</v-app-bar-title>
    <template v-slot:append><v-btn icon="mdi-cog" aria-label="Settings" @click="section = 'settings'"/></template>
  </v-app-bar>
  <v-navigation-drawer permanent>
    <v-list nav density="compact">
      <v-list-item v-for="[name, icon, title] in sections" :key="name" :prepend-icon="icon" :title="title" :active="section === name" @click="section = name"/>
    </v-list>
  </v-navigation-drawer>
  <v-main><v-container>
    <v-row>
      <v-col><v-card variant="outlined" subtitle="Units in stock"><v-card-text class="text-h5">{{ units }}</v-card-text></v-card></v-col>
      <v-col><v-card variant="outlined" subtitle="Waiting for approval"><v-card-text class="text-h5">{{ pending }} of {{ orders.length }}</v-card-text></v-card></v-col>
    </v-row>
    <v-card v-if="section === 'products'" class="mt-4">
      <v-card-title class="d-flex align-center">Products<v-spacer/>
        <v-menu>
          <template v-slot:activator="{ props }"><v-btn variant="text" v-bind="props">Bulk actions</v-btn></template>
          <v-list>
            <v-list-item title="List in shop" @click="bulk('list', 'Listed')"/>
            <v-list-item title="Hide from shop" @click="bulk('unlist', 'Unlisted')"/>
          </v-list>
        </v-menu>
        <v-btn color="primary" variant="flat" prepend-icon="mdi-plus" @click="open('editing')">Add product</v-btn>
      </v-card-title>
      <v-card-text><v-row>
        <v-col><v-text-field v-model="query" label="Search" prepend-inner-icon="mdi-magnify" variant="outlined" density="compact" hide-details/></v-col>
        <v-col><v-select v-model="category" :items="['All', ...categories]" label="Show" variant="outlined" density="compact" hide-details/></v-col>
      </v-row></v-card-text>
      <v-data-table v-model="selected" :headers="headers" :items="shown" :search="query" items-per-page="5" show-select return-object>
        <template v-slot:item.listed="{ item }"><v-chip size="small" :color="item.listed ? 'success' : ''">{{ item.listed ? "Listed" : "Hidden" }}</v-chip></template>
        <template v-slot:item.actions="{ item }">
          <v-btn variant="text" size="small" @click="open('editing', item)">Edit</v-btn>
          <v-btn icon="mdi-delete" variant="text" size="small" @click="open('deleting', item)"/>
        </template>
      </v-data-table>
    </v-card>
    <v-card v-if="section === 'orders'" class="mt-4" title="Purchase orders">
      <v-table>
        <thead><tr><th>Order</th><th>Supplier</th><th>Total</th><th>Status</th><th></th></tr></thead>
        <tbody><tr v-for="order in orders" :key="order.id">
          <td>{{ order.code }}</td><td>{{ order.supplier }}</td><td>{{ order.total }}</td><td><v-chip size="small">{{ order.status }}</v-chip></td>
          <td><v-menu location="bottom end">
            <template v-slot:activator="{ props }"><v-btn icon="mdi-dots-vertical" variant="text" v-bind="props"/></template>
            <v-list density="compact">
              <v-list-item title="Approve" @click="approve(order)"/>
              <v-list-item title="Reject" @click="open('rejecting', order)"/>
            </v-list>
          </v-menu></td>
        </tr></tbody>
      </v-table>
    </v-card>
    <v-card v-if="section === 'settings'" class="mt-4">
      <v-tabs v-model="tab" color="primary"><v-tab :value="0">General</v-tab><v-tab :value="1">Alerts</v-tab></v-tabs>
      <v-tabs-window v-model="tab" class="pa-4">
        <v-tabs-window-item :value="0"><v-text-field v-model="settings.warehouse" label="Warehouse"/></v-tabs-window-item>
        <v-tabs-window-item :value="1">
          <v-text-field v-model="settings.threshold" label="Low stock threshold" suffix="units"/>
          <v-radio-group v-model="settings.digest" label="Digest" inline>
            <v-radio label="Daily" value="Daily"/><v-radio label="Weekly" value="Weekly"/><v-radio label="Monthly" value="Monthly"/>
          </v-radio-group>
          <v-switch v-model="settings.reorder" label="Reorder automatically" color="primary"/>
        </v-tabs-window-item>
      </v-tabs-window>
      <v-card-actions><v-spacer/><v-btn color="primary" @click="saveSettings">Save changes</v-btn></v-card-actions>
    </v-card>
  </v-container></v-main>
  <v-dialog v-model="editing" max-width="480"><v-card :title="draft.id ? 'Edit product' : 'Add product'">
    <v-card-text>
      <v-text-field v-model="draft.name" label="Name"/>
      <v-select v-model="draft.category" :items="categories" label="Category"/>
      <v-text-field v-model="draft.stock" label="Quantity on hand" type="number"/>
      <v-checkbox v-model="draft.listed" label="Listed in the shop"/>
    </v-card-text>
    <v-card-actions><v-spacer/><v-btn @click="editing = false">Cancel</v-btn><v-btn color="primary" @click="save">Save</v-btn></v-card-actions>
  </v-card></v-dialog>
  <v-dialog v-model="deleting" max-width="400"><v-card :title="'Delete ' + draft.name + '?'">
    <v-card-actions><v-spacer/><v-btn @click="deleting = false">Cancel</v-btn><v-btn color="error" @click="remove">Delete</v-btn></v-card-actions>
  </v-card></v-dialog>
  <v-dialog v-model="rejecting" max-width="480"><v-card :title="'Reject ' + draft.code">
    <v-card-text><v-textarea v-model="reason" label="Reason" variant="outlined" rows="2"/></v-card-text>
    <v-card-actions><v-spacer/><v-btn @click="rejecting = false">Cancel</v-btn><v-btn color="error" @click="reject">Reject order</v-btn></v-card-actions>
  </v-card></v-dialog>
  <v-snackbar v-model="notifying" :timeout="-1">{{ message }}</v-snackbar>
</v-app>`;

createApp({
  mixins: [logic({ approve: "approval" })],
  template,
  data: () => ({
    sections: [
      ["products", "mdi-package-variant", "Products"],
      ["orders", "mdi-truck", "Orders"],
    ],
    headers: [
      { title: "SKU", key: "sku" },
      { title: "Name", key: "name" },
      { title: "Category", key: "category" },
      { title: "Stock", key: "stock" },
      { title: "Shop", key: "listed" },
      { title: "Actions", key: "actions", sortable: false },
    ],
  }),
})
  .use(createVuetify({ components }))
  .mount("#app");
