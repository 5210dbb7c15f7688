import { Button, DatePicker, Dropdown, Form, Input, message, Modal, Select, Slider, Space, Statistic, Switch, Table, Tabs, Tag } from 'antd';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { booked, byName, CITIES, COUNTRIES, CUSTOMERS, EXTRAS } from './data.js';

const options = (texts) => texts.map((text) => ({ label: text, value: text }));

function Booking() {
  const save = (form) => {
    booked({ ...form, date: form.date?.format('YYYY-MM-DD') });
    message.success('Booking saved');
  };
  const initial = { country: 'Spain', extras: ['Express'], wrap: false, volume: 20 };
  return (
    <Form labelCol={{ span: 6 }} style={{ width: 500 }} initialValues={initial} onFinish={save}>
      <Form.Item label="Country" name="country"><Select options={options(COUNTRIES)} /></Form.Item>
      <Form.Item label="Extras" name="extras"><Select mode="multiple" options={options(EXTRAS)} /></Form.Item>
      <Form.Item label="City" name="city"><Select showSearch placeholder="Find a city" options={options(CITIES)} /></Form.Item>
      <Form.Item label="Delivery date" name="date"><DatePicker /></Form.Item>
      <Form.Item label="Gift wrap" name="wrap"><Switch /></Form.Item>
      <Form.Item label="Volume" name="volume"><Slider step={5} /></Form.Item>
      <Button htmlType="submit">Book</Button>
    </Form>
  );
}

function Customers() {
  const [rows, setRows] = useState(CUSTOMERS);
  const [edited, setEdited] = useState(null);
  const remove = (gone) => {
    setRows(rows.filter((row) => row !== gone));
    tell(`deleted ${gone.id}`);
  };
  const save = ({ name, active }) => {
    const status = active ? 'Active' : 'Paused';
    setRows(rows.map((row) => row === edited ? { ...row, name, status } : row));
    tell(`saved ${edited.id}, ${name}, ${status}`);
    setEdited(null);
    message.success('Customer saved');
  };
  const actions = (row) => (
    <Space>
      <a onClick={() => setEdited(row)}>Edit</a>
      <Dropdown trigger={['click']} menu={{ items: [{ key: 'delete', label: 'Delete' }], onClick: () => remove(row) }}><a>More</a></Dropdown>
    </Space>
  );
  const columns = [
    { title: 'Name', dataIndex: 'name', sorter: byName },
    { title: 'Status', dataIndex: 'status', render: (status) => <Tag>{status}</Tag> },
    { title: 'Actions', render: actions },
  ];
  return (
    <>
      <Statistic title="Balance" value={361.8} precision={2} />
      <Table rowKey="id" dataSource={rows} columns={columns} rowSelection={{}} scroll={{ y: 300 }} />
      <Modal open={!!edited} title="Edit customer" footer={null} destroyOnHidden onCancel={() => setEdited(null)}>
        <Form initialValues={{ name: edited?.name, active: edited?.status === 'Active' }} onFinish={save}>
          <Form.Item label="Name" name="name"><Input /></Form.Item>
          <Form.Item label="Active" name="active"><Switch /></Form.Item>
          <Button htmlType="submit">Save</Button>
        </Form>
      </Modal>
    </>
  );
}

const tabs = [{ key: 'book', label: 'Book', children: <Booking /> }, { key: 'customers', label: 'Customers', children: <Customers /> }];
createRoot(document.getElementById('app')).render(<Tabs items={tabs} />);
