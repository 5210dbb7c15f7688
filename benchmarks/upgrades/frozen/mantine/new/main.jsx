import "@mantine/core/styles.css";
import {
  Accordion, ActionIcon, Alert, AppShell, Badge, Button, Card, Checkbox, Drawer, Group, MantineProvider, Menu,
  Modal, NativeSelect, NavLink, NumberInput, Pagination, Radio, SegmentedControl, Select, Stack, Switch, Table,
  Tabs, Text, TextInput, Textarea, Title,
} from "@mantine/core";
import {
  IconBell, IconCalendar, IconDots, IconPaw, IconReceipt, IconSearch, IconTrash,
} from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { api } from "../api.js";

const SPECIES = ["Cat", "Dog", "Parrot", "Rabbit"];
const VETS = ["Dr Amin", "Dr Costa", "Dr Walsh"];
const PAGE_SIZE = 5;

function useRows(path, notify) {
  const [rows, setRows] = useState([]);
  const load = () => api("GET", path).then(setRows);
  useEffect(() => void load(), []);
  return [rows, (notice) => load().then(() => notify(notice))];
}

function useDraft(start) {
  const [draft, setDraft] = useState(start);
  const set = (key) => (value) => setDraft((now) => ({ ...now, [key]: value }));
  const value = (key) => ({ value: draft[key], onChange: set(key) });
  const text = (key) => ({ value: draft[key], onChange: (event) => set(key)(event.target.value) });
  const tick = (key) => ({ checked: draft[key], onChange: (event) => set(key)(event.target.checked) });
  return { draft, value, text, tick };
}

function PatientForm({ patient, onSave, onCancel }) {
  const { draft, value, text, tick } = useDraft(patient);
  return (
    <Stack gap="xs">
      <TextInput label="Name" withAsterisk {...text("name")} />
      <TextInput label="Owner" withAsterisk {...text("owner")} />
      <Select label="Species" placeholder="Pick one" data={SPECIES} {...value("species")} />
      <Radio.Group label="Sex" {...value("sex")}>
        <Group mt="xs">
          <Radio value="Male" label="Male" />
          <Radio value="Female" label="Female" />
        </Group>
      </Radio.Group>
      <NumberInput label="Weight (kg)" min={0} {...value("weight")} />
      <Checkbox label="Insured" {...tick("insured")} />
      <Group justify="flex-end">
        <Button variant="default" onClick={onCancel}>Cancel</Button>
        <Button onClick={() => onSave(draft)}>Save</Button>
      </Group>
    </Stack>
  );
}

function Patients({ notify }) {
  const [patients, done] = useRows("patients", notify);
  const [search, setSearch] = useState("");
  const [species, setSpecies] = useState(null);
  const [page, setPage] = useState(1);
  const [edited, setEdited] = useState(null);
  const [doomed, setDoomed] = useState(null);
  const found = patients
    .filter((one) => `${one.name} ${one.owner}`.toLowerCase().includes(search.toLowerCase()))
    .filter((one) => !species || one.species === species);
  const add = () => setEdited({ name: "", owner: "", species: null, sex: "Male", weight: 1, insured: false });
  const save = async (draft) => {
    const one = await (draft.id ? api("PUT", `patients/${draft.id}`, draft) : api("POST", "patients", draft));
    setEdited(null);
    const cover = one.insured ? "insured" : "uninsured";
    done(`Saved ${one.name}: ${one.species}, ${one.sex}, ${one.weight} kg, ${cover}, with ${one.owner}`);
  };
  const remove = async () => {
    await api("DELETE", `patients/${doomed.id}`);
    setDoomed(null);
    done(`Removed the record of ${doomed.name}`);
  };
  return (
    <Stack>
      <Group justify="space-between">
        <Title order={2}>Patients</Title>
        <Button onClick={add}>Register patient</Button>
      </Group>
      <Group>
        <TextInput placeholder="Find by pet or owner" leftSection={<IconSearch size={16} />} value={search}
          onChange={(event) => setSearch(event.target.value)} />
        <Select placeholder="All species" data={SPECIES} clearable value={species} onChange={setSpecies} />
      </Group>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Name</Table.Th>
            <Table.Th>Species</Table.Th>
            <Table.Th>Owner</Table.Th>
            <Table.Th>Weight</Table.Th>
            <Table.Th />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((one) => (
            <Table.Tr key={one.id}>
              <Table.Td>{one.name}</Table.Td>
              <Table.Td>{one.species}</Table.Td>
              <Table.Td>{one.owner}</Table.Td>
              <Table.Td>{one.weight} kg</Table.Td>
              <Table.Td>
                <Group gap={4} justify="flex-end">
                  <Button size="compact-sm" variant="subtle" onClick={() => setEdited(one)}>Edit</Button>
                  <ActionIcon variant="subtle" color="red" onClick={() => setDoomed(one)}>
                    <IconTrash size={16} />
                  </ActionIcon>
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Pagination total={Math.ceil(found.length / PAGE_SIZE)} value={page} onChange={setPage} />
      <Modal opened={!!edited} onClose={() => setEdited(null)} title="Patient record">
        {edited && <PatientForm patient={edited} onSave={save} onCancel={() => setEdited(null)} />}
      </Modal>
      <Modal opened={!!doomed} onClose={() => setDoomed(null)} title="Remove record">
        <Text>Remove {doomed?.name} and all visit notes?</Text>
        <Group justify="flex-end" mt="md">
          <Button variant="default" onClick={() => setDoomed(null)}>Cancel</Button>
          <Button color="red" onClick={remove}>Remove</Button>
        </Group>
      </Modal>
    </Stack>
  );
}

function VisitForm({ visit, onSave }) {
  const { draft, value, text } = useDraft(visit);
  return (
    <Stack gap="xs">
      <TextInput label="Patient" {...text("patient")} />
      <Select label="Vet" data={VETS} {...value("vet")} />
      <NativeSelect label="Time" data={["09:00", "09:15", "10:30", "11:00", "14:45", "16:00"]} {...text("time")} />
      <Textarea label="Reason" {...text("reason")} />
      <Button onClick={() => onSave(draft)}>{visit.id ? "Update visit" : "Book"}</Button>
    </Stack>
  );
}

function Diary({ notify }) {
  const [visits, done] = useRows("visits", notify);
  const [day, setDay] = useState("Today");
  const [edited, setEdited] = useState(null);
  const add = () => setEdited({ day, patient: "", vet: null, time: "09:00", reason: "" });
  const save = async (draft) => {
    const one = await (draft.id ? api("PUT", `visits/${draft.id}`, draft) : api("POST", "visits", draft));
    setEdited(null);
    done(`${one.day} at ${one.time}: ${one.patient} sees ${one.vet} for ${one.reason}`);
  };
  const cancel = async (visit) => {
    await api("DELETE", `visits/${visit.id}`);
    done(`Cancelled the visit of ${visit.patient}`);
  };
  const arrive = async (visit) => {
    await api("PUT", `visits/${visit.id}`, { ...visit, arrived: true });
    done(`${visit.patient} is in the waiting room`);
  };
  return (
    <Stack>
      <Group justify="space-between">
        <Title order={2}>Diary</Title>
        <Button onClick={add}>Book a visit</Button>
      </Group>
      <Tabs value={day} onChange={setDay}>
        <Tabs.List>
          <Tabs.Tab value="Today">Today</Tabs.Tab>
          <Tabs.Tab value="Tomorrow">Tomorrow</Tabs.Tab>
        </Tabs.List>
      </Tabs>
      {visits.filter((visit) => visit.day === day).map((visit) => (
        <Card key={visit.id} withBorder>
          <Group justify="space-between">
            <div>
              <Text fw={600}>{visit.time} {visit.patient}</Text>
              <Text size="sm" c="dimmed">{visit.reason}, {visit.vet}</Text>
            </div>
            <Menu position="bottom-end">
              <Menu.Target>
                <ActionIcon variant="subtle" color="gray" aria-label="Visit actions"><IconDots size={16} /></ActionIcon>
              </Menu.Target>
              <Menu.Dropdown>
                <Menu.Item onClick={() => arrive(visit)}>Mark arrived</Menu.Item>
                <Menu.Item onClick={() => setEdited(visit)}>Reschedule</Menu.Item>
                <Menu.Item color="red" onClick={() => cancel(visit)}>Cancel visit</Menu.Item>
              </Menu.Dropdown>
            </Menu>
          </Group>
        </Card>
      ))}
      <Drawer opened={!!edited} onClose={() => setEdited(null)} title="Visit" position="right" padding="md">
        {edited && <VisitForm visit={edited} onSave={save} />}
      </Drawer>
    </Stack>
  );
}

function PaymentForm({ invoice, onSave }) {
  const { draft, value, text } = useDraft({ invoice: invoice.number, method: "Card", reference: "" });
  return (
    <Stack gap="xs">
      <Group justify="space-between"><Text>Amount due</Text><Text fw={700}>£{invoice.amount}</Text></Group>
      <SegmentedControl data={["Card", "Cash", "Transfer"]} {...value("method")} />
      <TextInput label="Reference" {...text("reference")} />
      <Button onClick={() => onSave(draft)}>Mark as paid</Button>
    </Stack>
  );
}

function Billing({ notify }) {
  const [invoices, done] = useRows("invoices", notify);
  const [paying, setPaying] = useState(null);
  const pay = async (draft) => {
    const payment = await api("POST", "receipts", draft);
    await api("PUT", `invoices/${paying.id}`, { ...paying, paid: true });
    setPaying(null);
    done(`${payment.invoice} paid by ${payment.method}, reference ${payment.reference}`);
  };
  const writeOff = async (invoice) => {
    await api("DELETE", `invoices/${invoice.id}`);
    done(`${invoice.number} written off`);
  };
  return (
    <Stack>
      <Title order={2}>Billing</Title>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Invoice</Table.Th>
            <Table.Th>Owner</Table.Th>
            <Table.Th>Amount</Table.Th>
            <Table.Th>Status</Table.Th>
            <Table.Th />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {invoices.map((invoice) => (
            <Table.Tr key={invoice.id}>
              <Table.Td>{invoice.number}</Table.Td>
              <Table.Td>{invoice.owner}</Table.Td>
              <Table.Td>£{invoice.amount}</Table.Td>
              <Table.Td>
                <Badge color={invoice.paid ? "green" : "orange"}>{invoice.paid ? "Paid" : "Due"}</Badge>
              </Table.Td>
              <Table.Td>
                {!invoice.paid && (
                  <Group gap={4} justify="flex-end">
                    <Button size="compact-sm" variant="subtle" onClick={() => setPaying(invoice)}>Take payment</Button>
                    <Button size="compact-sm" variant="subtle" onClick={() => writeOff(invoice)}>Write off</Button>
                  </Group>
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Modal opened={!!paying} onClose={() => setPaying(null)} title={paying?.number}>
        {paying && <PaymentForm invoice={paying} onSave={pay} />}
      </Modal>
    </Stack>
  );
}

function ReminderForm({ rules, onSave }) {
  const { draft, value, text, tick } = useDraft(rules);
  return (
    <Stack maw={460}>
      <Title order={2}>Reminders</Title>
      <Switch label="Remind about boosters" {...tick("boosters")} />
      <Switch label="Remind about visits" {...tick("visits")} />
      <Radio.Group label="Send by" {...value("channel")}>
        <Group mt="xs">
          <Radio value="Email" label="Email" />
          <Radio value="Text message" label="Text message" />
          <Radio value="Post" label="Post" />
        </Group>
      </Radio.Group>
      <Accordion variant="contained">
        <Accordion.Item value="timing">
          <Accordion.Control>Timing and wording</Accordion.Control>
          <Accordion.Panel>
            <NumberInput label="Days ahead" min={1} {...value("days")} />
            <TextInput label="Signature" {...text("signature")} />
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
      <Group><Button onClick={() => onSave(draft)}>Save</Button></Group>
    </Stack>
  );
}

function Reminders({ notify }) {
  const [[rules], done] = useRows("reminders", notify);
  const save = async (draft) => {
    const saved = await api("PUT", "reminders/1", draft);
    const topics = ["boosters", "visits"].filter((topic) => saved[topic]).join(" and ");
    done(`Reminders for ${topics} go by ${saved.channel}, ${saved.days} days ahead`);
  };
  return rules ? <ReminderForm rules={rules} onSave={save} /> : null;
}

const SECTIONS = [
  { name: "Patients", Icon: IconPaw, Page: Patients },
  { name: "Diary", Icon: IconCalendar, Page: Diary },
  { name: "Billing", Icon: IconReceipt, Page: Billing },
  { name: "Reminders", Icon: IconBell, Page: Reminders },
];

function Clinic() {
  const [section, setSection] = useState(SECTIONS[0]);
  const [notice, setNotice] = useState("");
  const links = SECTIONS.map((one) => (
    <NavLink key={one.name} href={`#${one.name}`} label={one.name} leftSection={<one.Icon size={16} />}
      active={one === section} onClick={() => setSection(one)} />
  ));
  return (
    <AppShell header={{ height: 56 }} navbar={{ width: 200, breakpoint: "xs" }} padding="md">
      <AppShell.Header p="sm"><Title order={3}>Willow Lane Vets</Title></AppShell.Header>
      <AppShell.Navbar p="xs">{links}</AppShell.Navbar>
      <AppShell.Main>
        {notice && <Alert color="green" mb="sm">{notice}</Alert>}
        <section.Page notify={setNotice} />
      </AppShell.Main>
    </AppShell>
  );
}

createRoot(document.getElementById("app")).render(<MantineProvider><Clinic /></MantineProvider>);
