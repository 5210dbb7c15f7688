// The team app's state and behaviour, which the port leaves as they are.
import { useEffect, useState } from "react";

export const ROLES = ["Viewer", "Member", "Admin"];
export const KINDS = ["Holiday", "Training", "Unpaid"];
export const APPROVERS = ["Manager", "People team", "Nobody"];
export const PAGE_SIZE = 4;

async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) })).json();
}

export function useTeam(paths) {
  const [state, setState] = useState({
    people: [],
    leave: [],
    policy: { allowance: "", approver: "", carry: false },
    request: { kind: "Holiday", days: "1" },
    draft: {},
    dialog: "",
    query: "",
    page: 1,
    message: "",
  });
  const set = (changes) => setState((last) => ({ ...last, ...changes }));
  const change = (part, changes) => setState((last) => ({ ...last, [part]: { ...last[part], ...changes } }));

  async function load(message = "") {
    const [people, leave, policy] = await Promise.all(["people", "leave", "policy/1"].map((path) => api("GET", path)));
    set({ people, leave, policy, message, dialog: "" });
  }
  useEffect(() => void load(), []);

  const { draft } = state;
  const found = state.people.filter((person) => person.name.toLowerCase().includes(state.query.toLowerCase()));
  return {
    ...state,
    set,
    change,
    found,
    shown: found.slice((state.page - 1) * PAGE_SIZE, state.page * PAGE_SIZE),
    seats: `${state.people.filter((person) => person.active).length} of 10`,
    booked: `${state.leave.reduce((sum, each) => sum + (each.status === "Approved" ? Number(each.days) : 0), 0)} days`,
    open: (dialog, person) => set({ dialog, draft: person ?? { name: "", email: "", role: "Viewer", active: true, welcome: false } }),
    close: () => set({ dialog: "" }),
    async save() {
      const saved = await (draft.id ? api("PUT", `people/${draft.id}`, draft) : api("POST", paths.invite, draft));
      load(`${saved.name} (${saved.email}) is now ${saved.role}${saved.welcome ? ", welcome mail queued" : ""}`);
    },
    async remove() {
      await api("DELETE", `people/${draft.id}`);
      load(`${draft.name} has left the team`);
    },
    async activate(person, active) {
      await api("PATCH", `people/${person.id}`, { active });
      load(`${person.name} is ${active ? "active" : "suspended"}`);
    },
    async resetPassword(person) {
      await api("POST", `people/${person.id}/password-reset`, {});
      load(`Reset link sent to ${person.email}`);
    },
    async decide(request, status) {
      await api("PATCH", `leave/${request.id}`, { status });
      load(`${status}: ${request.kind} for ${request.name}`);
    },
    async ask() {
      const saved = await api("POST", "leave", { ...state.request, name: "Ana Silva", status: "Waiting" });
      load(`Asked for ${saved.days} days of ${saved.kind}`);
    },
    async savePolicy() {
      const saved = await api("PUT", "policy/1", state.policy);
      load(`${saved.allowance} days a year, approved by ${saved.approver}, carry-over ${saved.carry ? "on" : "off"}`);
    },
  };
}
