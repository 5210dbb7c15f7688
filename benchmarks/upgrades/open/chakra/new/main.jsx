import * as C from "@chakra-ui/react";
import { useMemo } from "react";
import { createRoot } from "react-dom/client";
import { LuChevronLeft, LuChevronRight, LuEllipsis, LuPencil, LuPlus, LuSearch } from "react-icons/lu";
import { APPROVERS, KINDS, PAGE_SIZE, ROLES, useTeam } from "../logic.js";

function Field({ label, children }) {
  return <C.Field.Root><C.Field.Label>{label}</C.Field.Label>{children}</C.Field.Root>;
}

function Choice({ label, options, value, onChange }) {
  const collection = useMemo(() => C.createListCollection({ items: options }), [options]);
  return (
    <C.Select.Root collection={collection} value={[value]} onValueChange={(details) => onChange(details.value[0])}>
      <C.Select.HiddenSelect />
      <C.Select.Label>{label}</C.Select.Label>
      <C.Select.Control>
        <C.Select.Trigger><C.Select.ValueText /></C.Select.Trigger>
        <C.Select.IndicatorGroup><C.Select.Indicator /></C.Select.IndicatorGroup>
      </C.Select.Control>
      <C.Select.Positioner>
        <C.Select.Content>
          {options.map((option) => <C.Select.Item key={option} item={option}>{option}<C.Select.ItemIndicator /></C.Select.Item>)}
        </C.Select.Content>
      </C.Select.Positioner>
    </C.Select.Root>
  );
}

function Switch({ checked, onChange, children }) {
  return (
    <C.Switch.Root checked={checked} onCheckedChange={(details) => onChange(details.checked)}>
      <C.Switch.HiddenInput />
      <C.Switch.Control />
      {children && <C.Switch.Label>{children}</C.Switch.Label>}
    </C.Switch.Root>
  );
}

function Person({ team, person }) {
  return (
    <C.Table.Row>
      <C.Table.Cell>{person.name}</C.Table.Cell>
      <C.Table.Cell>{person.email}</C.Table.Cell>
      <C.Table.Cell><C.Badge>{person.role}</C.Badge></C.Table.Cell>
      <C.Table.Cell><Switch checked={person.active} onChange={(active) => team.activate(person, active)} /></C.Table.Cell>
      <C.Table.Cell>
        <C.HStack>
          <C.IconButton size="sm" variant="subtle" aria-label="Edit" onClick={() => team.open("edit", person)}><LuPencil /></C.IconButton>
          <C.Menu.Root>
            <C.Menu.Trigger asChild><C.IconButton size="sm" variant="subtle" aria-label="More options"><LuEllipsis /></C.IconButton></C.Menu.Trigger>
            <C.Portal>
              <C.Menu.Positioner>
                <C.Menu.Content>
                  <C.Menu.Item value="reset" onClick={() => team.resetPassword(person)}>Reset password</C.Menu.Item>
                  <C.Menu.Item value="remove" color="fg.error" onClick={() => team.open("remove", person)}>Remove from team</C.Menu.Item>
                </C.Menu.Content>
              </C.Menu.Positioner>
            </C.Portal>
          </C.Menu.Root>
        </C.HStack>
      </C.Table.Cell>
    </C.Table.Row>
  );
}

function People({ team }) {
  return (
    <C.Stack gap={4}>
      <C.InputGroup startElement={<LuSearch />}>
        <C.Input placeholder="Search people" value={team.query} onChange={(event) => team.set({ query: event.target.value, page: 1 })} />
      </C.InputGroup>
      <C.Table.Root size="sm">
        <C.Table.Header>
          <C.Table.Row>{["Name", "Email", "Role", "Active", ""].map((name) => <C.Table.ColumnHeader key={name}>{name}</C.Table.ColumnHeader>)}</C.Table.Row>
        </C.Table.Header>
        <C.Table.Body>{team.shown.map((person) => <Person key={person.id} team={team} person={person} />)}</C.Table.Body>
      </C.Table.Root>
      <C.Pagination.Root count={team.found.length} pageSize={PAGE_SIZE} page={team.page} onPageChange={({ page }) => team.set({ page })}>
        <C.ButtonGroup variant="ghost">
          <C.Pagination.PrevTrigger asChild><C.IconButton><LuChevronLeft /></C.IconButton></C.Pagination.PrevTrigger>
          <C.Pagination.PageText />
          <C.Pagination.NextTrigger asChild><C.IconButton><LuChevronRight /></C.IconButton></C.Pagination.NextTrigger>
        </C.ButtonGroup>
      </C.Pagination.Root>
    </C.Stack>
  );
}

function Leave({ team }) {
  return (
    <C.Stack gap={4}>
      {team.leave.map((request) => (
        <C.Card.Root key={request.id} flexDirection="row" variant="outline" size="sm">
          <C.Card.Body><C.Card.Title>{request.name}</C.Card.Title><C.Card.Description>{request.kind}, {request.days} days</C.Card.Description></C.Card.Body>
          <C.Card.Footer>
            <C.Tag.Root><C.Tag.Label>{request.status}</C.Tag.Label></C.Tag.Root>
            <C.Button size="sm" colorPalette="teal" onClick={() => team.decide(request, "Approved")}>Approve</C.Button>
            <C.Button size="sm" variant="subtle" onClick={() => team.decide(request, "Declined")}>Decline</C.Button>
          </C.Card.Footer>
        </C.Card.Root>
      ))}
      <C.HStack align="end">
        <Choice label="Kind" options={KINDS} value={team.request.kind} onChange={(kind) => team.change("request", { kind })} />
        <Field label="Days">
          <C.NumberInput.Root value={team.request.days} onValueChange={({ value }) => team.change("request", { days: value })}>
            <C.NumberInput.Control />
            <C.NumberInput.Input />
          </C.NumberInput.Root>
        </Field>
        <C.Button variant="subtle" onClick={team.ask}>Request leave</C.Button>
      </C.HStack>
    </C.Stack>
  );
}

function Policy({ team }) {
  return (
    <C.Stack gap={4} align="start">
      <Field label="Days a year">
        <C.Input value={team.policy.allowance} onChange={(event) => team.change("policy", { allowance: event.target.value })} />
      </Field>
      <C.Fieldset.Root>
        <C.Fieldset.Legend>Who approves</C.Fieldset.Legend>
        <C.RadioGroup.Root value={team.policy.approver} onValueChange={({ value }) => team.change("policy", { approver: value })}>
          <C.HStack gap={6}>
            {APPROVERS.map((name) => (
              <C.RadioGroup.Item key={name} value={name}>
                <C.RadioGroup.ItemHiddenInput />
                <C.RadioGroup.ItemIndicator />
                <C.RadioGroup.ItemText>{name}</C.RadioGroup.ItemText>
              </C.RadioGroup.Item>
            ))}
          </C.HStack>
        </C.RadioGroup.Root>
      </C.Fieldset.Root>
      <Switch checked={team.policy.carry} onChange={(carry) => team.change("policy", { carry })}>Carry unused days over</Switch>
      <C.Button colorPalette="teal" onClick={team.savePolicy}>Update policy</C.Button>
    </C.Stack>
  );
}

function Dialog({ team, name, role, title, action, children }) {
  return (
    <C.Dialog.Root lazyMount unmountOnExit role={role} open={team.dialog === name} onOpenChange={team.close}>
      <C.Portal>
        <C.Dialog.Backdrop />
        <C.Dialog.Positioner>
          <C.Dialog.Content>
            <C.Dialog.Header><C.Dialog.Title>{title}</C.Dialog.Title></C.Dialog.Header>
            <C.Dialog.Body>{children}</C.Dialog.Body>
            <C.Dialog.Footer><C.Dialog.ActionTrigger asChild><C.Button variant="outline">Cancel</C.Button></C.Dialog.ActionTrigger>{action}</C.Dialog.Footer>
            <C.Dialog.CloseTrigger asChild><C.CloseButton size="sm" /></C.Dialog.CloseTrigger>
          </C.Dialog.Content>
        </C.Dialog.Positioner>
      </C.Portal>
    </C.Dialog.Root>
  );
}

function Dialogs({ team }) {
  const { draft } = team;
  const save = <C.Button colorPalette="teal" onClick={team.save}>Save</C.Button>;
  const remove = <C.Button colorPalette="red" onClick={team.remove}>Remove</C.Button>;
  return (
    <>
      <Dialog team={team} name="edit" role="dialog" title={draft.id ? "Edit person" : "Invite a person"} action={save}>
        <C.Stack gap={4}>
          <Field label="Name"><C.Input value={draft.name} onChange={(event) => team.change("draft", { name: event.target.value })} /></Field>
          <Field label="Email"><C.Input value={draft.email} onChange={(event) => team.change("draft", { email: event.target.value })} /></Field>
          <Choice label="Role" options={ROLES} value={draft.role} onChange={(role) => team.change("draft", { role })} />
          {!draft.id && (
            <C.Checkbox.Root checked={draft.welcome} onCheckedChange={({ checked }) => team.change("draft", { welcome: checked })}>
              <C.Checkbox.HiddenInput />
              <C.Checkbox.Control />
              <C.Checkbox.Label>Send a welcome mail</C.Checkbox.Label>
            </C.Checkbox.Root>
          )}
        </C.Stack>
      </Dialog>
      <Dialog team={team} name="remove" role="alertdialog" title={`Remove ${draft.name}?`} action={remove}>They lose access at once.</Dialog>
    </>
  );
}

function App() {
  const team = useTeam({ invite: "v2/people" });
  return (
    <C.Container maxW="5xl" py={4}>
      <C.Stack gap={4}>
        <C.HStack justify="space-between">
          <C.Heading size="3xl">Orbit team</C.Heading>
          <C.Button colorPalette="teal" onClick={() => team.open("edit")}><LuPlus /> Invite</C.Button>
        </C.HStack>
        {team.message && <C.Alert.Root status="success"><C.Alert.Indicator /><C.Alert.Title>{team.message}</C.Alert.Title></C.Alert.Root>}
        <C.StatGroup>
          <C.Stat.Root><C.Stat.Label>Seats in use</C.Stat.Label><C.Stat.ValueText>{team.seats}</C.Stat.ValueText></C.Stat.Root>
          <C.Stat.Root><C.Stat.Label>Leave booked</C.Stat.Label><C.Stat.ValueText>{team.booked}</C.Stat.ValueText></C.Stat.Root>
        </C.StatGroup>
        <C.Tabs.Root defaultValue="people">
          <C.Tabs.List>
            <C.Tabs.Trigger value="people">People</C.Tabs.Trigger>
            <C.Tabs.Trigger value="leave">Time off</C.Tabs.Trigger>
            <C.Tabs.Trigger value="policy">Policy</C.Tabs.Trigger>
          </C.Tabs.List>
          <C.Tabs.Content value="people"><People team={team} /></C.Tabs.Content>
          <C.Tabs.Content value="leave"><Leave team={team} /></C.Tabs.Content>
          <C.Tabs.Content value="policy"><Policy team={team} /></C.Tabs.Content>
        </C.Tabs.Root>
      </C.Stack>
      <Dialogs team={team} />
    </C.Container>
  );
}

createRoot(document.getElementById("app")).render(<C.ChakraProvider value={C.defaultSystem}><App /></C.ChakraProvider>);
