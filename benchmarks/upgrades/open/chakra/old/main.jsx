import { AddIcon, ChevronDownIcon, ChevronLeftIcon, ChevronRightIcon, EditIcon, SearchIcon } from "@chakra-ui/icons";
import * as C from "@chakra-ui/react";
import { useRef } from "react";
import { createRoot } from "react-dom/client";
import { APPROVERS, KINDS, PAGE_SIZE, ROLES, useTeam } from "../logic.js";

function Field({ label, children }) {
  return <C.FormControl><C.FormLabel>{label}</C.FormLabel>{children}</C.FormControl>;
}

function Choice({ label, options, value, onChange }) {
  return (
    <Field label={label}>
      <C.Select value={value} onChange={(event) => onChange(event.target.value)}>
        {options.map((option) => <option key={option}>{option}</option>)}
      </C.Select>
    </Field>
  );
}

function Person({ team, person }) {
  return (
    <C.Tr>
      <C.Td>{person.name}</C.Td>
      <C.Td>{person.email}</C.Td>
      <C.Td><C.Badge>{person.role}</C.Badge></C.Td>
      <C.Td><C.Switch isChecked={person.active} onChange={(event) => team.activate(person, event.target.checked)} /></C.Td>
      <C.Td>
        <C.HStack>
          <C.IconButton size="sm" aria-label="Edit" icon={<EditIcon />} onClick={() => team.open("edit", person)} />
          <C.Menu>
            <C.MenuButton as={C.Button} size="sm" rightIcon={<ChevronDownIcon />}>Actions</C.MenuButton>
            <C.MenuList>
              <C.MenuItem onClick={() => team.resetPassword(person)}>Reset password</C.MenuItem>
              <C.MenuItem color="red.500" onClick={() => team.open("remove", person)}>Remove</C.MenuItem>
            </C.MenuList>
          </C.Menu>
        </C.HStack>
      </C.Td>
    </C.Tr>
  );
}

function People({ team }) {
  const pages = Math.ceil(team.found.length / PAGE_SIZE);
  return (
    <C.Stack spacing={4}>
      <C.HStack>
        <C.InputGroup>
          <C.InputLeftElement pointerEvents="none"><SearchIcon /></C.InputLeftElement>
          <C.Input placeholder="Search people" value={team.query} onChange={(event) => team.set({ query: event.target.value, page: 1 })} />
        </C.InputGroup>
        <C.Button colorScheme="teal" leftIcon={<AddIcon />} onClick={() => team.open("edit")}>Invite</C.Button>
      </C.HStack>
      <C.Table size="sm">
        <C.Thead><C.Tr>{["Name", "Email", "Role", "Active", ""].map((name) => <C.Th key={name}>{name}</C.Th>)}</C.Tr></C.Thead>
        <C.Tbody>{team.shown.map((person) => <Person key={person.id} team={team} person={person} />)}</C.Tbody>
      </C.Table>
      <C.HStack>
        <C.IconButton aria-label="Previous page" icon={<ChevronLeftIcon />} isDisabled={team.page === 1} onClick={() => team.set({ page: team.page - 1 })} />
        <C.Text>{team.page} of {pages}</C.Text>
        <C.IconButton aria-label="Next page" icon={<ChevronRightIcon />} isDisabled={team.page >= pages} onClick={() => team.set({ page: team.page + 1 })} />
      </C.HStack>
    </C.Stack>
  );
}

function Leave({ team }) {
  return (
    <C.Stack spacing={4}>
      {team.leave.map((request) => (
        <C.Card key={request.id} direction="row" variant="outline" size="sm">
          <C.CardBody><C.Heading size="sm">{request.name}</C.Heading><C.Text>{request.kind}, {request.days} days</C.Text></C.CardBody>
          <C.CardFooter alignItems="center" gap={2}>
            <C.Tag>{request.status}</C.Tag>
            <C.Button size="sm" colorScheme="teal" onClick={() => team.decide(request, "Approved")}>Approve</C.Button>
            <C.Button size="sm" onClick={() => team.decide(request, "Declined")}>Decline</C.Button>
          </C.CardFooter>
        </C.Card>
      ))}
      <C.HStack align="end">
        <Choice label="Kind" options={KINDS} value={team.request.kind} onChange={(kind) => team.change("request", { kind })} />
        <Field label="Days">
          <C.NumberInput value={team.request.days} onChange={(days) => team.change("request", { days })}>
            <C.NumberInputField />
            <C.NumberInputStepper><C.NumberIncrementStepper /><C.NumberDecrementStepper /></C.NumberInputStepper>
          </C.NumberInput>
        </Field>
        <C.Button flexShrink={0} onClick={team.ask}>Request leave</C.Button>
      </C.HStack>
    </C.Stack>
  );
}

function Policy({ team }) {
  return (
    <C.Stack spacing={4} align="start">
      <Field label="Days a year">
        <C.Input value={team.policy.allowance} onChange={(event) => team.change("policy", { allowance: event.target.value })} />
      </Field>
      <C.FormControl as="fieldset">
        <C.FormLabel as="legend">Who approves</C.FormLabel>
        <C.RadioGroup value={team.policy.approver} onChange={(approver) => team.change("policy", { approver })}>
          <C.HStack spacing={6}>{APPROVERS.map((name) => <C.Radio key={name} value={name}>{name}</C.Radio>)}</C.HStack>
        </C.RadioGroup>
      </C.FormControl>
      <C.Checkbox isChecked={team.policy.carry} onChange={(event) => team.change("policy", { carry: event.target.checked })}>Carry unused days over</C.Checkbox>
      <C.Button colorScheme="teal" onClick={team.savePolicy}>Update policy</C.Button>
    </C.Stack>
  );
}

function Dialogs({ team }) {
  const { draft } = team;
  const cancel = useRef();
  return (
    <>
      <C.Modal isOpen={team.dialog === "edit"} onClose={team.close}>
        <C.ModalOverlay />
        <C.ModalContent>
          <C.ModalHeader>{draft.id ? "Edit person" : "Invite a person"}</C.ModalHeader>
          <C.ModalCloseButton />
          <C.ModalBody>
            <C.Stack spacing={4}>
              <Field label="Name"><C.Input value={draft.name} onChange={(event) => team.change("draft", { name: event.target.value })} /></Field>
              <Field label="Email"><C.Input value={draft.email} onChange={(event) => team.change("draft", { email: event.target.value })} /></Field>
              <Choice label="Role" options={ROLES} value={draft.role} onChange={(role) => team.change("draft", { role })} />
              {!draft.id && <C.Checkbox isChecked={draft.welcome} onChange={(event) => team.change("draft", { welcome: event.target.checked })}>Send a welcome mail</C.Checkbox>}
            </C.Stack>
          </C.ModalBody>
          <C.ModalFooter gap={3}><C.Button onClick={team.close}>Cancel</C.Button><C.Button colorScheme="teal" onClick={team.save}>Save</C.Button></C.ModalFooter>
        </C.ModalContent>
      </C.Modal>
      <C.AlertDialog isOpen={team.dialog === "remove"} leastDestructiveRef={cancel} onClose={team.close}>
        <C.AlertDialogOverlay>
          <C.AlertDialogContent>
            <C.AlertDialogHeader>Remove {draft.name}?</C.AlertDialogHeader>
            <C.AlertDialogBody>They lose access at once.</C.AlertDialogBody>
            <C.AlertDialogFooter gap={3}><C.Button ref={cancel} onClick={team.close}>Cancel</C.Button><C.Button colorScheme="red" onClick={team.remove}>Remove</C.Button></C.AlertDialogFooter>
          </C.AlertDialogContent>
        </C.AlertDialogOverlay>
      </C.AlertDialog>
    </>
  );
}

function App() {
  const team = useTeam({ invite: "people" });
  return (
    <C.Container maxW="container.lg" py={4}>
      <C.Stack spacing={4}>
        <C.Heading>Orbit team</C.Heading>
        {team.message && <C.Alert status="success"><C.AlertIcon />{team.message}</C.Alert>}
        <C.StatGroup>
          <C.Stat><C.StatLabel>Seats in use</C.StatLabel><C.StatNumber>{team.seats}</C.StatNumber></C.Stat>
          <C.Stat><C.StatLabel>Leave booked</C.StatLabel><C.StatNumber>{team.booked}</C.StatNumber></C.Stat>
        </C.StatGroup>
        <C.Tabs>
          <C.TabList><C.Tab>People</C.Tab><C.Tab>Leave</C.Tab><C.Tab>Policy</C.Tab></C.TabList>
          <C.TabPanels>
            <C.TabPanel><People team={team} /></C.TabPanel>
            <C.TabPanel><Leave team={team} /></C.TabPanel>
            <C.TabPanel><Policy team={team} /></C.TabPanel>
          </C.TabPanels>
        </C.Tabs>
      </C.Stack>
      <Dialogs team={team} />
    </C.Container>
  );
}

createRoot(document.getElementById("app")).render(<C.ChakraProvider><App /></C.ChakraProvider>);
