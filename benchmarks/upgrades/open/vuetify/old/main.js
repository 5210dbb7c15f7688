import "vuetify/dist/vuetify.css";
import "@mdi/font/css/materialdesignicons.css";
import Vuetify from "vuetify";
import { logic } from "../logic.js";

// Vuetify requires the runtime of Vue, and the app must use that same copy. The full build only compiles.
const Vue = require("vue");
const { compile } = require("vue/dist/vue.common.js");

const template = `
<v-app>
  <v-app-bar app clipped-left color="primary" dark><v-toolbar-title>Stockroom</v-toolbar-title></v-app-bar>
  <v-navigation-drawer app clipped permanent>
    <v-list nav dense>
      <v-list-item v-for="[name, icon, title] in sections" :key="name" link :input-value="section === name" @click="section = name">
        <v-list-item-icon><v-icon>{{ icon }}</v-icon></v-list-item-icon>
        <v-list-item-content><v-list-item-title>{{ title }}</v-list-item-title></v-list-item-content>
      </v-list-item>
    </v-list>
  </v-navigation-drawer>
  <v-main><v-container>
    <v-row>
      <v-col><v-card outlined><v-card-subtitle>Units in stock</v-card-subtitle><v-card-text class="text-h5">{{ units }}</v-card-text></v-card></v-col>
      <v-col><v-card outlined><v-card-subtitle>Waiting for approval</v-card-subtitle><v-card-text class="text-h5">{{ pending }} of {{ orders.length }}</v-card-text></v-card></v-col>
    </v-row>
    <v-card v-if="section === 'products'" key="products" class="mt-4">
      <v-card-title>Products<v-spacer/>
        <v-menu offset-y>
          <template v-slot:activator="{ on, attrs }"><v-btn text v-bind="attrs" v-on="on">Bulk actions</v-btn></template>
          <v-list>
            <v-list-item @click="bulk('list', 'Listed')"><v-list-item-title>List in shop</v-list-item-title></v-list-item>
            <v-list-item @click="bulk('unlist', 'Unlisted')"><v-list-item-title>Hide from shop</v-list-item-title></v-list-item>
          </v-list>
        </v-menu>
        <v-btn color="primary" depressed @click="open('editing')">New product</v-btn>
      </v-card-title>
      <v-card-text><v-row>
        <v-col><v-text-field v-model="query" label="Search" prepend-inner-icon="mdi-magnify" outlined dense hide-details/></v-col>
        <v-col><v-select v-model="category" :items="['All', ...categories]" label="Show" outlined dense hide-details/></v-col>
      </v-row></v-card-text>
      <v-data-table v-model="selected" :headers="headers" :items="shown" :search="query" :items-per-page="5" show-select>
        <template v-slot:item.listed="{ item }"><v-chip small :color="item.listed ? 'success' : ''">{{ item.listed ? "Listed" : "Hidden" }}</v-chip></template>
        <template v-slot:item.actions="{ item }">
          <v-btn icon small @click="open('editing', item)"><v-icon small>mdi-pencil</v-icon></v-btn>
          <v-btn icon small @click="open('deleting', item)"><v-icon small>mdi-delete</v-icon></v-btn>
        </template>
      </v-data-table>
    </v-card>
    <v-card v-if="section === 'orders'" key="orders" class="mt-4">
      <v-card-title>Purchase orders</v-card-title>
      <v-simple-table>
        <thead><tr><th>Order</th><th>Supplier</th><th>Total</th><th>Status</th><th></th></tr></thead>
        <tbody><tr v-for="order in orders" :key="order.id">
          <td>{{ order.code }}</td><td>{{ order.supplier }}</td><td>{{ order.total }}</td><td><v-chip small>{{ order.status }}</v-chip></td>
          <td><v-menu offset-y left>
            <template v-slot:activator="{ on, attrs }"><v-btn icon v-bind="attrs" v-on="on"><v-icon>mdi-dots-vertical</v-icon></v-btn></template>
            <v-list dense>
              <v-list-item @click="approve(order)"><v-list-item-title>Approve</v-list-item-title></v-list-item>
              <v-list-item @click="open('rejecting', order)"><v-list-item-title>Reject</v-list-item-title></v-list-item>
            </v-list>
          </v-menu></td>
        </tr></tbody>
      </v-simple-table>
    </v-card>
    <v-card v-if="section === 'settings'" key="settings" class="mt-4">
      <v-tabs v-model="tab"><v-tab>General</v-tab><v-tab>Alerts</v-tab></v-tabs>
      <v-tabs-items v-model="tab" class="pa-4">
        <v-tab-item><v-text-field v-model="settings.warehouse" label="Warehouse"/></v-tab-item>
        <v-tab-item>
          <v-text-field v-model="settings.threshold" label="Low stock threshold" suffix="units"/>
          <v-radio-group v-model="settings.digest" label="Digest" row>
            <v-radio label="Daily" value="Daily"/><v-radio label="Weekly" value="Weekly"/><v-radio label="Monthly" value="Monthly"/>
          </v-radio-group>
          <v-switch v-model="settings.reorder" label="Reorder automatically"/>
        </v-tab-item>
      </v-tabs-items>
      <v-card-actions><v-spacer/><v-btn color="primary" text @click="saveSettings">Apply</v-btn></v-card-actions>
    </v-card>
  </v-container></v-main>
  <v-dialog v-model="editing" max-width="480"><v-card>
    <v-card-title>{{ draft.id ? "Edit product" : "New product" }}</v-card-title>
    <v-card-text>
      <v-text-field v-model="draft.name" label="Name"/>
      <v-select v-model="draft.category" :items="categories" label="Category"/>
      <v-text-field v-model="draft.stock" label="Stock" type="number"/>
      <v-checkbox v-model="draft.listed" label="Listed in the shop"/>
    </v-card-text>
    <v-card-actions><v-spacer/><v-btn text @click="editing = false">Cancel</v-btn><v-btn color="primary" text @click="save">Save</v-btn></v-card-actions>
  </v-card></v-dialog>
  <v-dialog v-model="deleting" max-width="400"><v-card>
    <v-card-title>Delete {{ draft.name }}?</v-card-title>
    <v-card-actions><v-spacer/><v-btn text @click="deleting = false">Cancel</v-btn><v-btn color="error" text @click="remove">Delete</v-btn></v-card-actions>
  </v-card></v-dialog>
  <v-dialog v-model="rejecting" max-width="480"><v-card>
    <v-card-title>Reject {{ draft.code }}</v-card-title>
    <v-card-text><v-textarea v-model="reason" label="Reason" outlined rows="2"/></v-card-text>
    <v-card-actions><v-spacer/><v-btn text @click="rejecting = false">Cancel</v-btn><v-btn color="error" text @click="reject">Reject order</v-btn></v-card-actions>
  </v-card></v-dialog>
  <v-snackbar v-model="notifying" :timeout="-1">{{ message }}</v-snackbar>
</v-app>`;

Vue.use(Vuetify);
new Vue({
  vuetify: new Vuetify(),
  mixins: [logic({ approve: "approve" })],
  ...compile(template),
  data: () => ({
    sections: [
      ["products", "mdi-package-variant", "Products"],
      ["orders", "mdi-truck", "Orders"],
      ["settings", "mdi-cog", "Settings"],
    ],
    headers: [
      { text: "SKU", value: "sku" },
      { text: "Name", value: "name" },
      { text: "Category", value: "category" },
      { text: "Stock", value: "stock" },
      { text: "Shop", value: "listed" },
      { text: "Actions", value: "actions", sortable: false },
    ],
  }),
}).$mount("#app");
