import ElementUI from "element-ui";
import locale from "element-ui/lib/locale/lang/en";
import "element-ui/lib/theme-chalk/index.css";
import Vue from "vue/dist/vue.runtime.common.js";
import compiler from "vue/dist/vue.common.js";
import "../desk.css";
import { desk } from "../desk.js";

const template = `
<el-container id="app">
  <el-header class="top">
    <strong>Northgate Van Hire</strong>
    <el-menu mode="horizontal" :default-active="section" @select="section = $event">
      <el-menu-item index="fleet">Fleet</el-menu-item>
      <el-menu-item index="hires">Hires</el-menu-item>
      <el-menu-item index="settings">Settings</el-menu-item>
    </el-menu>
    <el-avatar size="small" icon="el-icon-user" />
  </el-header>
  <el-main>
    <el-alert v-if="notice" :title="notice" type="success" :closable="false" show-icon />

    <section v-if="section === 'fleet'" key="fleet">
      <div class="heading"><h2>Fleet</h2></div>
      <el-form inline @submit.native.prevent>
        <el-form-item><el-input v-model="query.text" placeholder="Plate or model" /></el-form-item>
        <el-form-item>
          <el-select v-model="query.depot" placeholder="Any depot">
            <el-option v-for="depot in depots" :key="depot" :label="depot" :value="depot" />
          </el-select>
        </el-form-item>
        <el-form-item>
          <el-button type="primary" @click="search">Search</el-button>
          <el-button @click="reset">Reset</el-button>
        </el-form-item>
      </el-form>
      <div class="bar">
        <el-button type="primary" icon="el-icon-plus" @click="openVan()">Add van</el-button>
        <el-button :disabled="!ticked.length" @click="book('Wash')">Book wash</el-button>
        <el-button :disabled="!ticked.length" @click="book('Service')">Book service</el-button>
      </div>
      <el-table :data="shownVans" @selection-change="ticked = $event">
        <el-table-column type="selection" width="48" />
        <el-table-column prop="plate" label="Plate" />
        <el-table-column prop="model" label="Model" />
        <el-table-column prop="depot" label="Depot" />
        <el-table-column label="Daily rate"><template slot-scope="{ row }">£{{ row.rate }}</template></el-table-column>
        <el-table-column label="For hire">
          <template slot-scope="{ row }"><el-switch :value="row.listed" @change="listVan(row, $event)" /></template>
        </el-table-column>
        <el-table-column label="Actions" width="130">
          <template slot-scope="{ row }">
            <el-button size="mini" icon="el-icon-edit" circle @click="openVan(row)" />
            <el-button size="mini" icon="el-icon-delete" type="danger" circle @click="deleteVan(row)" />
          </template>
        </el-table-column>
      </el-table>
      <el-pagination layout="total, prev, pager, next" :total="foundVans.length" :page-size="pageSize"
        :current-page.sync="page" />
    </section>

    <section v-if="section === 'hires'" key="hires">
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
          <template slot-scope="{ row }">
            <el-button type="text" @click="showHire(row)">Details</el-button>
            <el-dropdown v-if="row.state === 'Open'" trigger="click" @command="actOnHire($event, row)">
              <el-button type="text">More<i class="el-icon-arrow-down el-icon--right"></i></el-button>
              <el-dropdown-menu slot="dropdown">
                <el-dropdown-item command="extend">Extend by a day</el-dropdown-item>
                <el-dropdown-item command="checkin">Check in</el-dropdown-item>
                <el-dropdown-item command="cancel" divided>Cancel hire</el-dropdown-item>
              </el-dropdown-menu>
            </el-dropdown>
          </template>
        </el-table-column>
      </el-table>
    </section>

    <section v-if="section === 'settings'" key="settings" class="settings">
      <div class="heading"><h2>Settings</h2></div>
      <el-form label-width="160px">
        <el-tabs v-model="settingsTab">
          <el-tab-pane label="General" name="general">
            <el-form-item label="Trading name"><el-input v-model="settings.name" /></el-form-item>
            <el-form-item label="Phone"><el-input v-model="settings.phone" /></el-form-item>
          </el-tab-pane>
          <el-tab-pane label="Fees" name="fees">
            <el-form-item label="Deposit"><el-input v-model="settings.deposit" /></el-form-item>
            <el-form-item label="Late fee per hour"><el-input v-model="settings.lateFee" /></el-form-item>
            <el-form-item label="Weekend rate"><el-switch v-model="settings.weekend" /></el-form-item>
            <el-form-item label="Billing">
              <el-radio-group v-model="settings.billing">
                <el-radio-button label="Daily" />
                <el-radio-button label="Weekly" />
                <el-radio-button label="Monthly" />
              </el-radio-group>
            </el-form-item>
          </el-tab-pane>
        </el-tabs>
        <el-form-item><el-button type="primary" @click="saveSettings">Save settings</el-button></el-form-item>
      </el-form>
    </section>

    <el-dialog :title="van.id ? 'Edit van' : 'Add van'" :visible.sync="vanOpen" width="560px" top="6vh">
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
            <el-radio label="Diesel" />
            <el-radio label="Petrol" />
            <el-radio label="Electric" />
          </el-radio-group>
        </el-form-item>
        <el-form-item label="Daily rate" prop="rate"><el-input-number v-model="van.rate" :min="1" /></el-form-item>
        <el-form-item label="Extras" prop="extras">
          <el-checkbox-group v-model="van.extras">
            <el-checkbox label="Roof rack" />
            <el-checkbox label="Tail lift" />
            <el-checkbox label="Tow bar" />
          </el-checkbox-group>
        </el-form-item>
      </el-form>
      <span slot="footer">
        <el-button @click="vanOpen = false">Cancel</el-button>
        <el-button type="primary" @click="saveVan">Save</el-button>
      </span>
    </el-dialog>

    <el-dialog :title="'Check in ' + checkin.ref" :visible.sync="checkinOpen" width="520px">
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
      <span slot="footer">
        <el-button @click="checkinOpen = false">Cancel</el-button>
        <el-button type="primary" @click="saveCheckin('checkins')">Complete check-in</el-button>
      </span>
    </el-dialog>

    <el-drawer :title="'Hire ' + hire.ref" :visible.sync="hireOpen">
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

Vue.use(ElementUI, { locale, size: "small" });
// The library loads the runtime build of Vue, so the app runs on that too and borrows only the compiler.
new Vue({ ...desk, ...compiler.compile(template) }).$mount("#app");
