import { Delete, Edit, MoreFilled, Plus, Search, User } from "@element-plus/icons-vue";
import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import "../desk.css";
import { desk } from "../desk.js";

const template = `
<el-container>
  <el-header class="top">
    <strong>Northgate Van Hire</strong>
    <el-menu mode="horizontal" :ellipsis="false" :default-active="section" @select="section = $event">
      <el-menu-item index="fleet">Fleet</el-menu-item>
      <el-menu-item index="hires">Hires</el-menu-item>
      <el-menu-item index="settings">Settings</el-menu-item>
    </el-menu>
    <el-avatar size="small" icon="User" />
  </el-header>
  <el-main>
    <el-alert v-if="notice" :title="notice" type="success" :closable="false" show-icon />

    <section v-if="section === 'fleet'">
      <div class="heading">
        <h2>Fleet</h2>
        <el-button type="primary" icon="Plus" @click="openVan()">New van</el-button>
      </div>
      <el-form inline @submit.prevent>
        <el-form-item><el-input v-model="query.text" placeholder="Plate or model" /></el-form-item>
        <el-form-item>
          <el-select v-model="query.depot" placeholder="Any depot" style="width: 200px">
            <el-option v-for="depot in depots" :key="depot" :label="depot" :value="depot" />
          </el-select>
        </el-form-item>
        <el-form-item>
          <el-button type="primary" icon="Search" @click="search" />
          <el-button @click="reset">Reset</el-button>
        </el-form-item>
      </el-form>
      <div class="bar">
        <el-button :disabled="!ticked.length" @click="book('Wash')">Book wash</el-button>
        <el-button :disabled="!ticked.length" @click="book('Service')">Book service</el-button>
      </div>
      <el-table :data="shownVans" @selection-change="ticked = $event">
        <el-table-column type="selection" width="48" />
        <el-table-column prop="plate" label="Plate" />
        <el-table-column prop="model" label="Model" />
        <el-table-column prop="depot" label="Depot" />
        <el-table-column label="Daily rate"><template #default="{ row }">£{{ row.rate }}</template></el-table-column>
        <el-table-column label="For hire">
          <template #default="{ row }"><el-switch :model-value="row.listed" @change="listVan(row, $event)" /></template>
        </el-table-column>
        <el-table-column label="Actions" width="130">
          <template #default="{ row }">
            <el-button size="small" icon="Edit" circle @click="openVan(row)" />
            <el-button size="small" icon="Delete" type="danger" circle @click="deleteVan(row)" />
          </template>
        </el-table-column>
      </el-table>
      <el-pagination layout="total, prev, pager, next" :total="foundVans.length" :page-size="pageSize"
        v-model:current-page="page" />
    </section>

    <section v-if="section === 'hires'">
      <div class="heading"><h2>Hires</h2></div>
      <el-tabs v-model="hireTab">
        <el-tab-pane label="Open" name="Open" />
        <el-tab-pane label="Returned" name="Returned" />
      </el-tabs>
      <el-table :data="shownHires" row-key="id">
        <el-table-column prop="ref" label="Reference" />
        <el-table-column prop="customer" label="Customer" />
        <el-table-column prop="plate" label="Van" />
        <el-table-column prop="days" label="Days" />
        <el-table-column label="Actions" width="180">
          <template #default="{ row }">
            <el-button link type="primary" @click="showHire(row)">Details</el-button>
            <el-dropdown v-if="row.state === 'Open'" trigger="click" @command="actOnHire($event, row)">
              <el-button link type="primary" icon="MoreFilled" aria-label="More actions" />
              <template #dropdown>
                <el-dropdown-menu>
                  <el-dropdown-item command="extend">Extend by a day</el-dropdown-item>
                  <el-dropdown-item command="checkin">Check in</el-dropdown-item>
                  <el-dropdown-item command="cancel" divided>Cancel hire</el-dropdown-item>
                </el-dropdown-menu>
              </template>
            </el-dropdown>
          </template>
        </el-table-column>
      </el-table>
    </section>

    <section v-if="section === 'settings'" class="settings">
      <div class="heading"><h2>Settings</h2></div>
      <el-form label-width="160px">
        <el-tabs v-model="settingsTab">
          <el-tab-pane label="General" name="general">
            <el-form-item label="Trading name"><el-input v-model="settings.name" /></el-form-item>
            <el-form-item label="Phone"><el-input v-model="settings.phone" /></el-form-item>
          </el-tab-pane>
          <el-tab-pane label="Fees" name="fees">
            <el-form-item label="Deposit"><el-input v-model="settings.deposit" /></el-form-item>
            <el-form-item label="Hourly late charge"><el-input v-model="settings.lateFee" /></el-form-item>
            <el-form-item label="Weekend rate"><el-switch v-model="settings.weekend" /></el-form-item>
            <el-form-item label="Billing">
              <el-radio-group v-model="settings.billing">
                <el-radio-button value="Daily">Daily</el-radio-button>
                <el-radio-button value="Weekly">Weekly</el-radio-button>
                <el-radio-button value="Monthly">Monthly</el-radio-button>
              </el-radio-group>
            </el-form-item>
          </el-tab-pane>
        </el-tabs>
        <el-form-item><el-button type="primary" @click="saveSettings">Save settings</el-button></el-form-item>
      </el-form>
    </section>

    <el-dialog :title="van.id ? 'Edit van' : 'Add van'" v-model="vanOpen" width="560px" top="6vh">
      <el-form :model="van" label-width="110px">
        <el-form-item label="Plate" prop="plate"><el-input v-model="van.plate" /></el-form-item>
        <el-form-item label="Model" prop="model"><el-input v-model="van.model" /></el-form-item>
        <el-form-item label="Depot" prop="depot">
          <el-select v-model="van.depot">
            <el-option v-for="depot in depots" :key="depot" :label="depot" :value="depot" />
          </el-select>
        </el-form-item>
        <el-form-item label="Fuel" prop="fuel">
          <el-radio-group v-model="van.fuel">
            <el-radio value="Diesel">Diesel</el-radio>
            <el-radio value="Petrol">Petrol</el-radio>
            <el-radio value="Electric">Electric</el-radio>
          </el-radio-group>
        </el-form-item>
        <el-form-item label="Daily rate" prop="rate"><el-input-number v-model="van.rate" :min="1" /></el-form-item>
        <el-form-item label="Extras" prop="extras">
          <el-checkbox-group v-model="van.extras">
            <el-checkbox value="Roof rack">Roof rack</el-checkbox>
            <el-checkbox value="Tail lift">Tail lift</el-checkbox>
            <el-checkbox value="Tow bar">Tow bar</el-checkbox>
          </el-checkbox-group>
        </el-form-item>
      </el-form>
      <template #footer>
        <el-button @click="vanOpen = false">Cancel</el-button>
        <el-button type="primary" @click="saveVan">Save</el-button>
      </template>
    </el-dialog>

    <el-dialog :title="'Check in ' + checkin.ref" v-model="checkinOpen" width="520px">
      <el-form :model="checkin" label-width="110px">
        <el-form-item label="Mileage" prop="mileage"><el-input v-model="checkin.mileage" /></el-form-item>
        <el-form-item label="Fuel level" prop="tank">
          <el-select v-model="checkin.tank">
            <el-option v-for="tank in ['Full tank', 'Half tank', 'Empty']" :key="tank" :label="tank" :value="tank" />
          </el-select>
        </el-form-item>
        <el-form-item><el-checkbox v-model="checkin.damage">Damage found</el-checkbox></el-form-item>
        <el-form-item label="Notes" prop="notes"><el-input v-model="checkin.notes" type="textarea" /></el-form-item>
      </el-form>
      <template #footer>
        <el-button @click="checkinOpen = false">Cancel</el-button>
        <el-button type="primary" @click="saveCheckin('returns')">Confirm return</el-button>
      </template>
    </el-dialog>

    <el-drawer :title="'Hire ' + hire.ref" v-model="hireOpen">
      <div class="hire">
        <el-descriptions :column="1" border>
          <el-descriptions-item label="Customer">{{ hire.customer }}</el-descriptions-item>
          <el-descriptions-item label="Van">{{ hire.plate }}</el-descriptions-item>
          <el-descriptions-item label="Days">{{ hire.days }}</el-descriptions-item>
          <el-descriptions-item label="Total">£{{ hire.total }}</el-descriptions-item>
        </el-descriptions>
        <el-button type="primary" @click="sendInvoice">Send invoice</el-button>
      </div>
    </el-drawer>
  </el-main>
</el-container>`;

const app = createApp({ ...desk, template });
for (const [name, icon] of Object.entries({ Delete, Edit, MoreFilled, Plus, Search, User })) app.component(name, icon);
app.use(ElementPlus).mount("#app");
