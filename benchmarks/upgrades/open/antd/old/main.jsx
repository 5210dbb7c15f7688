import "./globals.js";
import "antd/dist/antd.css";
import * as A from "antd";
import { render } from "react-dom";
import { BILLING, LEVELS, useSchool } from "../logic.js";

const options = (values) => values.map((value) => <A.Select.Option key={value}>{value}</A.Select.Option>);

function Courses({ school }) {
  const more = (course) => <A.Menu><A.Menu.Item onClick={() => school.copy(course)}>Duplicate</A.Menu.Item><A.Menu.Item onClick={() => school.set({ shown: course })}>Details</A.Menu.Item></A.Menu>;
  const actions = (course) => (
    <span>
      <a onClick={() => school.edit(course)}>Edit</a>
      <A.Divider type="vertical" />
      <A.Popconfirm title={`Delete ${course.title}?`} okText="Yes" cancelText="No" onConfirm={() => school.remove(course)}><a>Delete</a></A.Popconfirm>
      <A.Divider type="vertical" />
      <A.Dropdown overlay={more(course)} trigger={["click"]}><a>More <A.Icon type="down" /></a></A.Dropdown>
    </span>
  );
  const columns = [
    { title: "Title", dataIndex: "title" },
    { title: "Teacher", dataIndex: "teacher" },
    { title: "Level", dataIndex: "level", filters: LEVELS.map((text) => ({ text, value: text })), onFilter: (value, course) => course.level === value, render: (level) => <A.Tag>{level}</A.Tag> },
    { title: "Seats", dataIndex: "seats", sorter: (one, other) => one.seats - other.seats },
    { title: "Open", key: "open", render: (course) => <A.Switch checked={course.open} onChange={(open) => school.toggle(course, open)} /> },
    { title: "Action", key: "action", render: actions },
  ];
  return (
    <A.Card title="Courses" extra={<A.Button type="primary" icon="plus" onClick={() => school.edit()}>New course</A.Button>}>
      <A.Statistic title="Seats on offer" value={school.seats} />
      <A.Input.Search placeholder="Search by title" enterButton style={{ width: 260 }} onSearch={(query) => school.set({ query })} />
      <A.Button disabled={!school.picked.length} onClick={school.closePicked}>Close selected</A.Button>
      <A.Table rowKey="id" size="middle" columns={columns} dataSource={school.found} pagination={{ pageSize: 4 }} rowSelection={{ selectedRowKeys: school.picked, onChange: (picked) => school.set({ picked }) }} />
    </A.Card>
  );
}

function Enrol({ school }) {
  const { step, enrolment } = school;
  return (
    <A.Card title="Enrol a student">
      <A.Steps current={step}><A.Steps.Step title="Student" /><A.Steps.Step title="Confirm" /></A.Steps>
      {step === 0 ? (
        <A.Form>
          <A.Form.Item label="Student name"><A.Input prefix={<A.Icon type="user" />} value={enrolment.student} onChange={(event) => school.change("enrolment", { student: event.target.value })} /></A.Form.Item>
          <A.Form.Item label="Course"><A.Select showSearch placeholder="Choose one" value={enrolment.course} onChange={(course) => school.change("enrolment", { course })}>{options(school.courses.map((course) => course.title))}</A.Select></A.Form.Item>
          <A.Button type="primary" onClick={() => school.set({ step: 1 })}>Next</A.Button>
        </A.Form>
      ) : (
        <A.Form>
          <A.Form.Item><A.Checkbox checked={enrolment.terms} onChange={(event) => school.change("enrolment", { terms: event.target.checked })}>I have read the terms</A.Checkbox></A.Form.Item>
          <A.Button type="primary" onClick={school.enrol}>Done</A.Button> <A.Button onClick={() => school.set({ step: 0 })}>Previous</A.Button>
        </A.Form>
      )}
    </A.Card>
  );
}

function Settings({ school }) {
  const { settings } = school;
  return (
    <A.Card title="Settings">
      <A.Tabs>
        <A.Tabs.TabPane tab="About" key="about">An evening school.</A.Tabs.TabPane>
        <A.Tabs.TabPane tab="Billing" key="billing">
          <A.Form.Item label="Bill"><A.Radio.Group value={settings.billing} onChange={(event) => school.change("settings", { billing: event.target.value })}>{BILLING.map((each) => <A.Radio.Button key={each} value={each}>{each}</A.Radio.Button>)}</A.Radio.Group></A.Form.Item>
          <A.Collapse>
            <A.Collapse.Panel header="Mail" key="mail">
              <A.Form.Item label="Sender"><A.Input value={settings.sender} onChange={(event) => school.change("settings", { sender: event.target.value })} /></A.Form.Item>
              <A.Form.Item label="Reminders"><A.Switch checkedChildren="On" unCheckedChildren="Off" checked={settings.reminders} onChange={(reminders) => school.change("settings", { reminders })} /></A.Form.Item>
            </A.Collapse.Panel>
          </A.Collapse>
          <A.Button type="primary" onClick={school.saveSettings}>Submit</A.Button>
        </A.Tabs.TabPane>
      </A.Tabs>
    </A.Card>
  );
}

function App() {
  const school = useSchool();
  const { draft, shown } = school;
  const View = { courses: Courses, enrol: Enrol, settings: Settings }[school.view];
  return (
    <A.Layout style={{ minHeight: "100vh" }}>
      <A.Layout.Sider>
        <A.Menu theme="dark" mode="inline" selectedKeys={[school.view]} onClick={({ key }) => school.set({ view: key })}>
          <A.Menu.Item key="courses"><A.Icon type="book" /><span>Courses</span></A.Menu.Item>
          <A.Menu.Item key="enrol"><A.Icon type="user-add" /><span>Enrol</span></A.Menu.Item>
          <A.Menu.SubMenu key="admin" title={<span><A.Icon type="tool" /><span>Admin</span></span>}><A.Menu.Item key="settings">Settings</A.Menu.Item></A.Menu.SubMenu>
        </A.Menu>
      </A.Layout.Sider>
      <A.Layout.Content>
        {school.note && <A.Alert type="success" message={school.note} />}
        <View school={school} />
      </A.Layout.Content>
      {draft && (
        <A.Modal visible title={draft.id ? "Edit course" : "New course"} onOk={school.save} onCancel={() => school.set({ draft: null })}>
          <A.Form.Item label="Title"><A.Input value={draft.title} onChange={(event) => school.change("draft", { title: event.target.value })} /></A.Form.Item>
          <A.Form.Item label="Level"><A.Select value={draft.level} onChange={(level) => school.change("draft", { level })}>{options(LEVELS)}</A.Select></A.Form.Item>
          <A.Form.Item label="Seats"><A.InputNumber value={draft.seats} onChange={(seats) => school.change("draft", { seats })} /></A.Form.Item>
        </A.Modal>
      )}
      {shown && (
        <A.Drawer visible width={420} title={shown.title} onClose={() => school.set({ shown: null })}>
          <A.Descriptions column={1}><A.Descriptions.Item label="Taught by">{shown.teacher}</A.Descriptions.Item><A.Descriptions.Item label="Room">Room {shown.id}0{shown.seats}</A.Descriptions.Item></A.Descriptions>
        </A.Drawer>
      )}
    </A.Layout>
  );
}

render(<App />, document.getElementById("app"));
