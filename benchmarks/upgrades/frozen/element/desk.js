// The hire desk's data and actions. Vue 2 and Vue 3 both take these options, so the port left them alone.

async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) });
  return response.json();
}

const PAGE_SIZE = 5;
const blankVan = () => ({ plate: "", model: "", depot: "", fuel: "Diesel", rate: 50, extras: [], listed: true });

export const desk = {
  data: () => ({
    section: "fleet",
    notice: "",
    depots: ["Hull", "Leeds", "York"],
    vans: [],
    hires: [],
    settings: {},
    query: { text: "", depot: "" },
    applied: { text: "", depot: "" },
    page: 1,
    pageSize: PAGE_SIZE,
    ticked: [],
    van: blankVan(),
    vanOpen: false,
    hireTab: "Open",
    hire: {},
    hireOpen: false,
    checkin: {},
    checkinOpen: false,
    settingsTab: "general",
  }),
  computed: {
    foundVans() {
      const { text, depot } = this.applied;
      const named = (van) => `${van.plate} ${van.model}`.toLowerCase().includes(text.toLowerCase());
      return this.vans.filter((van) => named(van) && (!depot || van.depot === depot));
    },
    shownVans() {
      return this.foundVans.slice((this.page - 1) * PAGE_SIZE, this.page * PAGE_SIZE);
    },
    shownHires() {
      return this.hires.filter((hire) => hire.state === this.hireTab);
    },
  },
  async created() {
    await this.load();
    [this.settings] = await api("GET", "settings");
  },
  methods: {
    async load() {
      [this.vans, this.hires] = await Promise.all([api("GET", "vans"), api("GET", "hires")]);
    },
    async done(notice) {
      await this.load();
      this.notice = notice;
    },
    search() {
      this.applied = { ...this.query };
      this.page = 1;
    },
    reset() {
      this.query = { text: "", depot: "" };
      this.search();
    },
    openVan(van) {
      this.van = van ? { ...van, extras: [...van.extras] } : blankVan();
      this.vanOpen = true;
    },
    async saveVan() {
      const { id } = this.van;
      const van = await (id ? api("PUT", `vans/${id}`, this.van) : api("POST", "vans", this.van));
      this.vanOpen = false;
      const facts = [van.model, van.depot, van.fuel, `£${van.rate} a day`, ...van.extras];
      await this.done(`${van.plate} saved: ${facts.join(", ")}`);
    },
    async listVan(van, listed) {
      await api("PUT", `vans/${van.id}`, { ...van, listed });
      await this.done(`${van.plate} is ${listed ? "for hire" : "off the road"}`);
    },
    async deleteVan(van) {
      const buttons = { confirmButtonText: "Delete", cancelButtonText: "Keep", type: "warning" };
      const answer = await this.$confirm(`Delete ${van.plate} from the fleet?`, "Delete van", buttons).catch(() => "");
      if (!answer) return;
      await api("DELETE", `vans/${van.id}`);
      await this.done(`${van.plate} deleted`);
    },
    async book(service) {
      const booking = await api("POST", "washes", { service, plates: this.ticked.map((van) => van.plate) });
      await this.done(`${booking.service} booked for ${booking.plates.join(" and ")}.`);
    },
    showHire(hire) {
      this.hire = hire;
      this.hireOpen = true;
    },
    async actOnHire(command, hire) {
      if (command === "checkin") {
        this.checkin = { ref: hire.ref, mileage: "", tank: "", damage: false, notes: "" };
        this.checkinOpen = true;
      } else if (command === "extend") {
        const longer = await api("PUT", `hires/${hire.id}`, { ...hire, days: hire.days + 1 });
        await this.done(`${hire.ref} now runs for ${longer.days} days`);
      } else {
        await api("DELETE", `hires/${hire.id}`);
        await this.done(`${hire.ref} cancelled`);
      }
    },
    async saveCheckin(path) {
      const back = await api("POST", path, this.checkin);
      const hire = this.hires.find(({ ref }) => ref === back.ref);
      await api("PUT", `hires/${hire.id}`, { ...hire, state: "Returned" });
      this.checkinOpen = false;
      const condition = back.damage ? "damaged" : "sound";
      await this.done(`${back.ref} is back at ${back.mileage} miles, ${back.tank}, ${condition}`);
    },
    async sendInvoice() {
      await api("PUT", `hires/${this.hire.id}`, { ...this.hire, invoiced: true });
      this.hireOpen = false;
      await this.done(`Invoice for ${this.hire.ref} sent to ${this.hire.customer}`);
    },
    async saveSettings() {
      const { deposit, lateFee, weekend, billing } = await api("PUT", "settings/1", this.settings);
      await this.done(`Deposit £${deposit}, late fee £${lateFee}, ${billing}, weekend rate ${weekend ? "on" : "off"}`);
    },
  },
};
