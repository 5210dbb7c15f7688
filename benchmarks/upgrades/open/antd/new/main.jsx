import * as I from "@ant-design/icons";
import * as A from "antd";
import { createRoot } from "react-dom/client";
import { BILLING, LEVELS, useSchool } from "../logic.js";

const options = (values) => values.map((value) => ({ value }));

function Courses({ school }) {
  const more = (course) => [{ key: "copy", label: "Duplicate", onClick: () => school.copy(course) }, { key: "show", label: "View details", onClick: () => school.set({ shown: course }) }];
  const actions = (course) => (
    <A.Space>
      <A.Tooltip title="Edit"><A.Button type="text" icon={<I.EditOutlined />} onClick={() => school.edit(course)} /></A.Tooltip>
      <A.Popconfirm title={`Delete ${course.title}?`} description="This cannot be undone." okText="Delete" onConfirm={() => school.remove(course)}><A.Button type="text" danger icon={<I.DeleteOutlined />} /></A.Popconfirm>
      <A.Dropdown menu={{ items: more(course) }} trigger={["click"]}><A.Button type="text" icon={<I.EllipsisOutlined />} /></A.Dropdown>
    </A.Space>
  );
  const columns = [
    { title: "Title", dataIndex: "title" },
    { title: "Level", dataIndex: "level", filters: LEVELS.map((text) => ({ text, value: text })), onFilter: (value, course) => course.level === value, render: (level) => <A.Tag>{level}</A.Tag> },
    { title: "Teacher", dataIndex: "teacher" },
    { title: "Seats", dataIndex: "seats", sorter: (one, other) => one.seats - other.seats },
    { title: "Open", key: "open", render: (course) => <A.Switch checked={course.open} onChange={(open) => school.toggle(course, open)} /> },
    { title: "Actions", key: "action", render: actions },
  ];
  return (
    <A.Card title="Courses" extra={<A.Button type="primary" icon={<I.PlusOutlined />} onClick={() => school.edit()}>Add course</A.Button>}>
      <A.Flex gap="middle" align="end">
        <A.Statistic title="Seats on offer" value={school.seats} />
        <A.Input.Search placeholder="Search courses" enterButton style={{ width: 260 }} onSearch={(query) => school.set({ query })} />
        <A.Button disabled={!school.picked.length} onClick={school.closePicked}>Close selected ({school.picked.length})</A.Button>
      </A.Flex>
      <A.Table rowKey="id" size="middle" columns={columns} dataSource={school.found} pagination={{ pageSize: 4 }} rowSelection={{ selectedRowKeys: school.picked, onChange: (picked) => school.set({ picked }) }} />
    </A.Card>
  );
}

function Enrol({ school }) {
  const { step, enrolment } = school;
  return (
    <A.Card title="Enrol a student">
      <A.Steps current={step} items={[{ title: "Student" }, { title: "Confirm" }]} />
      {step === 0 ? (
        <A.Form layout="vertical">
          <A.Form.Item label="Full name"><A.Input prefix={<I.UserOutlined />} value={enrolment.student} onChange={(event) => school.change("enrolment", { student: event.target.value })} /></A.Form.Item>
          <A.Form.Item label="Course"><A.Select showSearch placeholder="Select a course" value={enrolment.course} onChange={(course) => school.change("enrolment", { course })} options={options(school.courses.map((course) => course.title))} /></A.Form.Item>
          <A.Button type="primary" onClick={() => school.set({ step: 1 })}>Continue</A.Button>
        </A.Form>
      ) : (
        <A.Form layout="vertical">
          <A.Form.Item><A.Checkbox checked={enrolment.terms} onChange={(event) => school.change("enrolment", { terms: event.target.checked })}>I agree to the terms</A.Checkbox></A.Form.Item>
          <A.Space><A.Button onClick={() => school.set({ step: 0 })}>Back</A.Button><A.Button type="primary" onClick={school.enrol}>Enrol student</A.Button></A.Space>
        </A.Form>
      )}
    </A.Card>
  );
}

function Settings({ school }) {
  const { settings } = school;
  const mail = (
    <>
      <A.Form.Item label="Sender"><A.Input value={settings.sender} onChange={(event) => school.change("settings", { sender: event.target.value })} /></A.Form.Item>
      <A.Form.Item label="Reminders"><A.Switch checked={settings.reminders} onChange={(reminders) => school.change("settings", { reminders })} /></A.Form.Item>
    </>
  );
  const billing = (
    <A.Form layout="vertical">
      <A.Form.Item label="Bill"><A.Segmented options={BILLING} value={settings.billing} onChange={(billing) => school.change("settings", { billing })} /></A.Form.Item>
      <A.Collapse items={[{ key: "mail", label: "Mail", children: mail }]} />
      <A.Button type="primary" onClick={school.saveSettings}>Save changes</A.Button>
    </A.Form>
  );
  return <A.Card title="Settings"><A.Tabs items={[{ key: "about", label: "About", children: "An evening school." }, { key: "billing", label: "Billing", icon: <I.WalletOutlined />, children: billing }]} /></A.Card>;
}

const MENU = [
  { key: "courses", label: "Courses", icon: <I.BookOutlined /> },
  { key: "enrol", label: "Enrol", icon: <I.UserAddOutlined /> },
  { key: "admin", label: "Admin", icon: <I.ToolOutlined />, children: [{ key: "settings", label: "Settings" }] },
];

function App() {
  const school = useSchool();
  const { draft, shown } = school;
  const View = { courses: Courses, enrol: Enrol, settings: Settings }[school.view];
  return (
    <A.Layout style={{ minHeight: "100vh" }}>
      <A.Layout.Sider theme="light"><A.Menu mode="inline" items={MENU} selectedKeys={[school.view]} onClick={({ key }) => school.set({ view: key })} /></A.Layout.Sider>
      <A.Layout.Content>
        {school.note && <A.Alert type="success" showIcon title={school.note} />}
        <View school={school} />
      </A.Layout.Content>
      {draft && (
        <A.Modal open title={draft.id ? "Edit course" : "Add course"} okText="Save" onOk={school.save} onCancel={() => school.set({ draft: null })}>
          <A.Form layout="vertical">
            <A.Form.Item label="Title" required><A.Input value={draft.title} onChange={(event) => school.change("draft", { title: event.target.value })} /></A.Form.Item>
            <A.Form.Item label="Seats"><A.InputNumber value={draft.seats} onChange={(seats) => school.change("draft", { seats })} /></A.Form.Item>
            <A.Form.Item label="Level"><A.Select value={draft.level} onChange={(level) => school.change("draft", { level })} options={options(LEVELS)} /></A.Form.Item>
          </A.Form>
        </A.Modal>
      )}
      {shown && (
        <A.Drawer open title={shown.title} onClose={() => school.set({ shown: null })}>
          <A.Descriptions column={1} bordered items={[{ label: "Taught by", children: shown.teacher }, { label: "Room", children: `Room ${shown.id}0${shown.seats}` }]} />
        </A.Drawer>
      )}
    </A.Layout>
  );
}

createRoot(document.getElementById("app")).render(<App />);
