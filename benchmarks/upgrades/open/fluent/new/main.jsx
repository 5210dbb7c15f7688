import * as F from "@fluentui/react-components";
import { AddRegular, DismissRegular, EditRegular, MoreHorizontalRegular } from "@fluentui/react-icons";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { BILLING, LEVELS, useSchool } from "../../antd/logic.js";

const options = (values) => values.map((text) => <F.Option key={text}>{text}</F.Option>);

function Course({ school, course, onDelete }) {
  const isPicked = school.picked.includes(course.id);
  const pick = () => school.set({ picked: isPicked ? school.picked.filter((id) => id !== course.id) : [...school.picked, course.id] });
  return (
    <F.TableRow>
      <F.TableSelectionCell checked={isPicked} onClick={pick} checkboxIndicator={{ "aria-label": "Select row" }} />
      <F.TableCell>{course.title}</F.TableCell>
      <F.TableCell><F.TableCellLayout media={<F.Avatar name={course.teacher} />}>{course.teacher}</F.TableCellLayout></F.TableCell>
      <F.TableCell><F.Badge appearance="tint">{course.level}</F.Badge></F.TableCell>
      <F.TableCell>{course.seats}</F.TableCell>
      <F.TableCell><F.Switch checked={course.open} onChange={(_, { checked }) => school.toggle(course, checked)} /></F.TableCell>
      <F.TableCell>
        <F.Tooltip content="Edit course" relationship="label"><F.Button appearance="subtle" icon={<EditRegular />} onClick={() => school.edit(course)} /></F.Tooltip>
        <F.Menu>
          <F.MenuTrigger><F.Button appearance="subtle" aria-label="More actions" icon={<MoreHorizontalRegular />} /></F.MenuTrigger>
          <F.MenuPopover><F.MenuList><F.MenuItem onClick={() => school.set({ shown: course })}>Details</F.MenuItem><F.MenuItem onClick={() => school.copy(course)}>Make a copy</F.MenuItem><F.MenuItem onClick={onDelete}>Delete</F.MenuItem></F.MenuList></F.MenuPopover>
        </F.Menu>
      </F.TableCell>
    </F.TableRow>
  );
}

function Modal({ title, children, action, onAction, onClose }) {
  return (
    <F.Dialog open onOpenChange={onClose}>
      <F.DialogSurface>
        <F.DialogBody>
          <F.DialogTitle>{title}</F.DialogTitle>
          <F.DialogContent>{children}</F.DialogContent>
          <F.DialogActions><F.Button onClick={onClose}>Cancel</F.Button><F.Button appearance="primary" onClick={onAction}>{action}</F.Button></F.DialogActions>
        </F.DialogBody>
      </F.DialogSurface>
    </F.Dialog>
  );
}

function Courses({ school }) {
  const [doomed, setDoomed] = useState(null);
  return (
    <>
      <F.Title2 as="h1" block>Courses</F.Title2>
      <F.Card style={{ width: 160 }}><F.Caption1>Seats on offer</F.Caption1><F.Title3 data-part="figure">{school.seats}</F.Title3></F.Card>
      <F.Toolbar>
        <F.SearchBox placeholder="Filter by title" onChange={(_, { value }) => school.set({ query: value })} />
        <F.ToolbarButton disabled={!school.picked.length} onClick={school.closePicked}>Close selected</F.ToolbarButton>
        <F.ToolbarButton appearance="primary" icon={<AddRegular />} onClick={() => school.edit()}>New course</F.ToolbarButton>
      </F.Toolbar>
      <F.Table>
        <F.TableHeader><F.TableRow><F.TableSelectionCell invisible />{["Title", "Teacher", "Level", "Seats", "Open", "Actions"].map((name) => <F.TableHeaderCell key={name}>{name}</F.TableHeaderCell>)}</F.TableRow></F.TableHeader>
        <F.TableBody>{school.found.map((course) => <Course key={course.id} school={school} course={course} onDelete={() => setDoomed(course)} />)}</F.TableBody>
      </F.Table>
      {doomed && <Modal title="Delete course" action="Delete" onAction={() => { school.remove(doomed); setDoomed(null); }} onClose={() => setDoomed(null)}>Are you sure you want to delete {doomed.title}?</Modal>}
    </>
  );
}

function Enrol({ school }) {
  const { enrolment } = school;
  return (
    <div style={{ display: "grid", gap: 12, width: 400 }}>
      <F.Title2 as="h1">Enrol a student</F.Title2>
      <F.Field label="Student" required hint="As on their ID"><F.Input value={enrolment.student} onChange={(_, { value }) => school.change("enrolment", { student: value })} /></F.Field>
      <F.Field label="Course"><F.Dropdown placeholder="Pick a course" onOptionSelect={(_, { optionText }) => school.change("enrolment", { course: optionText })}>{options(school.courses.map((course) => course.title))}</F.Dropdown></F.Field>
      <F.Checkbox label="Terms accepted" checked={enrolment.terms} onChange={(_, { checked }) => school.change("enrolment", { terms: checked })} />
      <F.Button appearance="primary" onClick={school.enrol}>Enrol</F.Button>
    </div>
  );
}

function Settings({ school }) {
  const { settings } = school;
  const [tab, setTab] = useState("about");
  return (
    <div style={{ display: "grid", gap: 12, width: 400 }}>
      <F.Title2 as="h1">Settings</F.Title2>
      <F.TabList selectedValue={tab} onTabSelect={(_, { value }) => setTab(value)}><F.Tab value="about">About</F.Tab><F.Tab value="billing">Billing</F.Tab></F.TabList>
      {tab === "about" ? "An evening school." : (
        <>
          <F.Field label="Bill"><F.RadioGroup layout="horizontal" value={settings.billing} onChange={(_, { value }) => school.change("settings", { billing: value })}>{BILLING.map((each) => <F.Radio key={each} value={each} label={each} />)}</F.RadioGroup></F.Field>
          <F.Field label="Sender name"><F.Input value={settings.sender} onChange={(_, { value }) => school.change("settings", { sender: value })} /></F.Field>
          <F.Switch label="Send reminders" checked={settings.reminders} onChange={(_, { checked }) => school.change("settings", { reminders: checked })} />
          <F.Button appearance="primary" onClick={school.saveSettings}>Save</F.Button>
        </>
      )}
    </div>
  );
}

function App() {
  const school = useSchool();
  const { draft, shown } = school;
  const View = { courses: Courses, enrol: Enrol, settings: Settings }[school.view];
  const hide = () => school.set({ shown: null });
  return (
    <F.FluentProvider theme={F.webLightTheme} style={{ display: "flex", gap: 16 }}>
      <F.TabList vertical className="places" selectedValue={school.view} onTabSelect={(_, { value }) => school.set({ view: value })}>
        {["Courses", "Enrol", "Settings"].map((name) => <F.Tab key={name} value={name.toLowerCase()}>{name}</F.Tab>)}
      </F.TabList>
      <main style={{ flex: 1 }}>
        {school.note && <F.MessageBar intent="success"><F.MessageBarBody>{school.note}</F.MessageBarBody></F.MessageBar>}
        <View school={school} />
      </main>
      {draft && (
        <Modal title={draft.id ? "Edit course" : "Create a course"} action={draft.id ? "Save" : "Create"} onAction={school.save} onClose={() => school.set({ draft: null })}>
          <F.Field label="Title"><F.Input value={draft.title} onChange={(_, { value }) => school.change("draft", { title: value })} /></F.Field>
          <F.Field label="Level"><F.Dropdown value={draft.level} onOptionSelect={(_, { optionText }) => school.change("draft", { level: optionText })}>{options(LEVELS)}</F.Dropdown></F.Field>
          <F.Field label="Seats"><F.SpinButton value={draft.seats} onChange={(_, { value, displayValue }) => school.change("draft", { seats: value ?? Number(displayValue) })} /></F.Field>
        </Modal>
      )}
      {shown && (
        <F.OverlayDrawer open position="end" onOpenChange={hide}>
          <F.DrawerHeader><F.DrawerHeaderTitle action={<F.Button appearance="subtle" aria-label="Dismiss" icon={<DismissRegular />} onClick={hide} />}>{shown.title}</F.DrawerHeaderTitle></F.DrawerHeader>
          <F.DrawerBody><dl><dt>Taught by</dt><dd>{shown.teacher}</dd><dt>Room</dt><dd>R-{shown.id}0{shown.seats}</dd></dl></F.DrawerBody>
        </F.OverlayDrawer>
      )}
    </F.FluentProvider>
  );
}

createRoot(document.getElementById("app")).render(<App />);
