// The school app's state and behaviour, which the port leaves as they are.
import { useEffect, useState } from "react";

export const LEVELS = ["Beginner", "Middle", "Advanced"];
export const BILLING = ["Monthly", "Termly", "Yearly"];

async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) })).json();
}

export function useSchool() {
  const [state, setState] = useState({
    view: "courses", courses: [], settings: {}, picked: [], query: "", draft: null, shown: null, note: "",
    step: 0, enrolment: { student: "", course: undefined, terms: false },
  });
  const set = (changes) => setState((last) => ({ ...last, ...changes }));
  const change = (part, changes) => setState((last) => ({ ...last, [part]: { ...last[part], ...changes } }));
  async function after(request, note) {
    await request;
    const [courses, settings] = await Promise.all([api("GET", "courses"), api("GET", "settings/1")]);
    set({ courses, settings, note, draft: null, picked: [] });
  }
  useEffect(() => void after(null, ""), []);

  const { draft, picked, enrolment, settings } = state;
  return {
    ...state,
    set,
    change,
    found: state.courses.filter((course) => course.title.toLowerCase().includes(state.query.toLowerCase())),
    seats: state.courses.reduce((sum, course) => sum + (course.open ? Number(course.seats) : 0), 0),
    edit: (course) => set({ draft: course ?? { title: "", level: "Beginner", seats: 10, open: true, teacher: "Nobody yet" } }),
    save: () => after(draft.id ? api("PUT", `courses/${draft.id}`, draft) : api("POST", "courses", draft), `Saved ${draft.title}, ${draft.level}, ${draft.seats} seats`),
    remove: (course) => after(api("DELETE", `courses/${course.id}`), `Deleted ${course.title}`),
    copy: (course) => after(api("POST", `courses/${course.id}/copy`, {}), `Copied ${course.title}`),
    toggle: (course, open) => after(api("PATCH", `courses/${course.id}`, { open }), `${course.title} is ${open ? "open" : "closed"}`),
    closePicked: () => after(api("POST", "closures", { ids: picked }), `Closed courses ${picked.join(" and ")}`),
    enrol: () => after(api("POST", "enrolments", enrolment), `${enrolment.student} joins ${enrolment.course}, terms ${enrolment.terms ? "accepted" : "open"}`),
    saveSettings: () => after(api("PUT", "settings/1", settings), `${settings.billing} bills from ${settings.sender}, reminders ${settings.reminders ? "on" : "off"}`),
  };
}
