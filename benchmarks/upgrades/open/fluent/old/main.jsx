import * as F from "@fluentui/react";
import * as I from "@fluentui/react-icons-mdl2";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { BILLING, LEVELS, useSchool } from "../../antd/logic.js";

// The icon font is on another host, so the icons are drawn.
F.registerIcons({ icons: { Add: <I.AddIcon />, Edit: <I.EditIcon />, Delete: <I.DeleteIcon />, More: <I.MoreIcon />, Search: <I.SearchIcon />, Cancel: <I.CancelIcon />, Clear: <I.ClearIcon />, CheckMark: <I.CheckMarkIcon />, ChevronDown: <I.ChevronDownIcon />, ChevronUpSmall: <I.ChevronUpSmallIcon />, ChevronDownSmall: <I.ChevronDownSmallIcon />, StatusCircleCheckmark: <I.StatusCircleCheckmarkIcon />, CircleRing: <I.CircleRingIcon /> } });
const options = (values) => values.map((text) => ({ key: text, text }));

function Courses({ school }) {
  const [doomed, setDoomed] = useState(null);
  const [selection] = useState(() => new F.Selection({ getKey: (course) => course.id, onSelectionChanged: () => school.set({ picked: selection.getSelection().map((course) => course.id) }) }));
  const more = (course) => ({ items: [{ key: "copy", text: "Duplicate", onClick: () => void school.copy(course) }, { key: "show", text: "Details", onClick: () => school.set({ shown: course }) }, { key: "delete", text: "Delete", onClick: () => setDoomed(course) }] });
  const actions = (course) => <div data-selection-disabled><F.IconButton iconProps={{ iconName: "Edit" }} title="Edit" onClick={() => school.edit(course)} /><F.IconButton menuIconProps={{ iconName: "More" }} menuProps={more(course)} /></div>;
  const columns = [
    ...["Title", "Teacher", "Level", "Seats"].map((name) => ({ key: name, name, fieldName: name.toLowerCase(), minWidth: 120 })),
    { key: "open", name: "Open", minWidth: 90, onRender: (course) => <div data-selection-disabled><F.Toggle checked={course.open} onText="Yes" offText="No" onChange={(_, open) => school.toggle(course, open)} /></div> },
    { key: "actions", name: "", minWidth: 90, onRender: actions },
  ];
  const commands = [{ key: "new", text: "New", iconProps: { iconName: "Add" }, onClick: () => school.edit() }, { key: "close", text: "Close selected", disabled: !school.picked.length, onClick: () => void school.closePicked() }];
  return (
    <>
      <F.Text variant="xLarge" block>Courses</F.Text>
      <F.Stack horizontal tokens={{ childrenGap: 8 }}><F.Text>Seats on offer</F.Text><F.Text data-part="figure">{school.seats}</F.Text></F.Stack>
      <F.CommandBar items={commands} />
      <F.SearchBox placeholder="Search" onChange={(_, query) => school.set({ query: query ?? "" })} />
      <F.DetailsList items={school.found} columns={columns} selection={selection} setKey="courses" getKey={(course) => course.id} checkboxVisibility={F.CheckboxVisibility.always} />
      <F.Dialog hidden={!doomed} dialogContentProps={{ title: "Delete course", subText: `Do you want to delete ${doomed?.title}?` }}>
        <F.DialogFooter><F.PrimaryButton text="Delete" onClick={() => { school.remove(doomed); setDoomed(null); }} /><F.DefaultButton text="Cancel" onClick={() => setDoomed(null)} /></F.DialogFooter>
      </F.Dialog>
    </>
  );
}

function Enrol({ school }) {
  const { enrolment } = school;
  return (
    <F.Stack tokens={{ childrenGap: 12 }} style={{ width: 400 }}>
      <F.Text variant="xLarge">Enrol a student</F.Text>
      <F.TextField label="Student" required value={enrolment.student} onChange={(_, student) => school.change("enrolment", { student })} />
      <F.Dropdown label="Course" placeholder="Select an option" options={options(school.courses.map((course) => course.title))} onChange={(_, { key }) => school.change("enrolment", { course: key })} />
      <F.Checkbox label="Terms accepted" checked={enrolment.terms} onChange={(_, terms) => school.change("enrolment", { terms })} />
      <F.PrimaryButton text="Submit" onClick={school.enrol} />
    </F.Stack>
  );
}

function Settings({ school }) {
  const { settings } = school;
  return (
    <F.Pivot>
      <F.PivotItem headerText="About">An evening school.</F.PivotItem>
      <F.PivotItem headerText="Billing" itemCount={3} style={{ width: 400 }}>
        <F.ChoiceGroup label="Bill" options={options(BILLING)} selectedKey={settings.billing} onChange={(_, { key }) => school.change("settings", { billing: key })} />
        <F.TextField label="Sender" value={settings.sender} onChange={(_, sender) => school.change("settings", { sender })} />
        <F.Toggle label="Reminders" onText="On" offText="Off" checked={settings.reminders} onChange={(_, reminders) => school.change("settings", { reminders })} />
        <F.PrimaryButton text="Apply" onClick={school.saveSettings} />
      </F.PivotItem>
    </F.Pivot>
  );
}

function App() {
  const school = useSchool();
  const { draft, shown } = school;
  const View = { courses: Courses, enrol: Enrol, settings: Settings }[school.view];
  const links = ["Courses", "Enrol", "Settings"].map((name) => ({ name, key: name.toLowerCase() }));
  return (
    <F.Stack horizontal tokens={{ childrenGap: 16 }}>
      <F.Nav groups={[{ links }]} styles={{ root: { width: 180 } }} selectedKey={school.view} onLinkClick={(_, { key }) => school.set({ view: key })} />
      <F.Stack.Item grow>
        {school.note && <F.MessageBar messageBarType={F.MessageBarType.success}>{school.note}</F.MessageBar>}
        <View school={school} />
      </F.Stack.Item>
      {draft && (
        <F.Panel isOpen headerText={draft.id ? "Edit course" : "New course"} onDismiss={() => school.set({ draft: null })}>
          <F.TextField label="Title" value={draft.title} onChange={(_, title) => school.change("draft", { title })} />
          <F.ComboBox label="Level" options={options(LEVELS)} selectedKey={draft.level} onChange={(_, { key }) => school.change("draft", { level: key })} />
          <F.SpinButton label="Seats" value={String(draft.seats)} onChange={(_, seats) => school.change("draft", { seats: Number(seats) })} incrementButtonAriaLabel="Increase value by 1" decrementButtonAriaLabel="Decrease value by 1" />
          <F.PrimaryButton text="Save" onClick={school.save} />
        </F.Panel>
      )}
      {shown && (
        <F.Panel isOpen headerText={shown.title} closeButtonAriaLabel="Close" onDismiss={() => school.set({ shown: null })}>
          <F.Label>Taught by</F.Label><F.Text block>{shown.teacher}</F.Text>
          <F.Label>Room</F.Label><F.Text block>R-{shown.id}0{shown.seats}</F.Text>
        </F.Panel>
      )}
    </F.Stack>
  );
}

createRoot(document.getElementById("app")).render(<App />);
