import AccountCircle from "@mui/icons-material/AccountCircle";
import Add from "@mui/icons-material/Add";
import Delete from "@mui/icons-material/Delete";
import Edit from "@mui/icons-material/Edit";
import {
  Alert, AppBar, Autocomplete, Box, Button, Card, CardActions, CardContent, Checkbox, Container, CssBaseline, Dialog,
  DialogActions, DialogContent, DialogTitle, FormControlLabel, FormLabel, Grid, IconButton, List, ListItem,
  ListItemText, Menu, MenuItem, Paper, Radio, RadioGroup, Switch, Tab, Table, TableBody, TableCell, TableHead,
  TablePagination, TableRow, Tabs, TextField, Toolbar, Tooltip, Typography,
} from "@mui/material";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { api } from "../api.js";

const PAGE_SIZE = 5;
const COLUMNS = ["", "Order", "Customer", "Product", "Quantity", "Actions"];
const BUYERS = ["Abbey School", "Corner Cafe", "Dockside Deli", "Hotel Regent", "Marlow Bistro", "Station Kiosk"];

function useRows(path, notify) {
  const [rows, setRows] = useState([]);
  const load = () => api("GET", path).then(setRows);
  useEffect(() => void load(), []);
  return [rows, (notice) => load().then(() => notify(notice))];
}

function useDraft(start) {
  const [draft, setDraft] = useState(start);
  const set = (key, value) => setDraft((now) => ({ ...now, [key]: value }));
  const text = (key) => ({ value: draft[key], onChange: (event) => set(key, event.target.value) });
  const tick = (key) => ({ checked: draft[key], onChange: (event) => set(key, event.target.checked) });
  return { draft, set, text, tick };
}

// Most fields take their id from their label, which ties the two together for screen readers.
function Field({ label, options, ...rest }) {
  const id = label.toLowerCase().replaceAll(" ", "-");
  return (
    <TextField id={id} label={label} select={!!options} fullWidth margin="dense" {...rest}>
      {options?.map((option) => <MenuItem key={option} value={option}>{option}</MenuItem>)}
    </TextField>
  );
}

function FormDialog({ title, action, onSubmit, onClose, children }) {
  return (
    <Dialog open onClose={onClose} fullWidth maxWidth="xs">
      <DialogTitle>{title}</DialogTitle>
      <DialogContent>{children}</DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button onClick={onSubmit}>{action}</Button>
      </DialogActions>
    </Dialog>
  );
}

function OrderDialog({ order, onSave, onClose }) {
  const { draft, set, text, tick } = useDraft(order);
  return (
    <FormDialog title={`Order ${order.number}`} action="Save order" onSubmit={() => onSave(draft)} onClose={onClose}>
      <Autocomplete options={BUYERS} value={draft.customer} onChange={(_, name) => set("customer", name)}
        renderInput={(params) => <TextField {...params} label="Customer" margin="dense" />} />
      <Field label="Product" options={["Bloomer", "Croissant", "Rye", "Sourdough"]} {...text("product")} />
      <Field label="Quantity" type="number" {...text("quantity")} />
      <FormLabel>Delivery</FormLabel>
      <RadioGroup row {...text("slot")}>
        <FormControlLabel value="Early" label="Early" control={<Radio />} />
        <FormControlLabel value="Midday" label="Midday" control={<Radio />} />
      </RadioGroup>
      <FormControlLabel label="Sliced" control={<Checkbox {...tick("sliced")} />} />
    </FormDialog>
  );
}

function DispatchDialog({ numbers, onSave, onClose }) {
  const { draft, text } = useDraft({ numbers, driver: "", note: "" });
  return (
    <FormDialog title="Delivery run" action="Start run" onSubmit={() => onSave(draft)} onClose={onClose}>
      <Field label="Driver" options={["Anil", "Bea", "Carl"]} {...text("driver")} />
      <Field label="Note for the driver" multiline {...text("note")} />
    </FormDialog>
  );
}

function Orders({ notify }) {
  const [orders, done] = useRows("orders", notify);
  const [search, setSearch] = useState("");
  const [page, setPage] = useState(0);
  const [ticked, setTicked] = useState([]);
  const [edited, setEdited] = useState(null);
  const [doomed, setDoomed] = useState(null);
  const [dispatching, setDispatching] = useState(false);
  const found = orders.filter((order) => order.customer?.toLowerCase().includes(search.toLowerCase()));
  const tick = (number) =>
    setTicked(ticked.includes(number) ? ticked.filter((n) => n !== number) : [...ticked, number]);
  const add = () =>
    setEdited({ number: "W-5127", customer: null, product: "", quantity: "", slot: "Early", sliced: false });
  const save = async (draft) => {
    const one = await (draft.id ? api("PUT", `orders/${draft.id}`, draft) : api("POST", "orders", draft));
    setEdited(null);
    const cut = one.sliced ? "sliced" : "whole";
    done(`${one.number}: ${one.quantity} ${one.product}, ${cut}, ${one.slot}, for ${one.customer}`);
  };
  const remove = async () => {
    await api("DELETE", `orders/${doomed.id}`);
    setDoomed(null);
    done(`${doomed.number} was deleted`);
  };
  const dispatch = async (draft) => {
    const run = await api("POST", "rounds", draft);
    setDispatching(false);
    setTicked([]);
    done(`${run.driver} takes ${run.numbers.join(" and ")}: ${run.note}`);
  };
  const hold = async () => {
    const held = orders.filter((order) => ticked.includes(order.number));
    await Promise.all(held.map((order) => api("PUT", `orders/${order.id}`, { ...order, state: "Held" })));
    done(`${ticked.join(" and ")} put on hold`);
  };
  return (
    <Paper>
      <Toolbar>
        <Box sx={{ flexGrow: 1 }}>
          <TextField size="small" placeholder="Filter by customer" value={search}
            onChange={(event) => setSearch(event.target.value)} />
        </Box>
        <Button disabled={!ticked.length} onClick={hold}>Hold</Button>
        <Button disabled={!ticked.length} onClick={() => setDispatching(true)}>Dispatch</Button>
        <Button variant="contained" startIcon={<Add />} onClick={add}>New order</Button>
      </Toolbar>
      <Table size="small">
        <TableHead>
          <TableRow>
            {COLUMNS.map((name) => <TableCell key={name}>{name}</TableCell>)}
          </TableRow>
        </TableHead>
        <TableBody>
          {found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((order) => (
            <TableRow key={order.id}>
              <TableCell padding="checkbox">
                <Checkbox checked={ticked.includes(order.number)} onChange={() => tick(order.number)} />
              </TableCell>
              <TableCell>{order.number}</TableCell>
              <TableCell>{order.customer}</TableCell>
              <TableCell>{order.product}</TableCell>
              <TableCell>{order.quantity}</TableCell>
              <TableCell>
                <Tooltip title="Edit">
                  <IconButton size="small" onClick={() => setEdited(order)}><Edit /></IconButton>
                </Tooltip>
                <Tooltip title="Delete">
                  <IconButton size="small" onClick={() => setDoomed(order)}><Delete /></IconButton>
                </Tooltip>
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      <TablePagination component="div" count={found.length} page={page} rowsPerPage={PAGE_SIZE}
        rowsPerPageOptions={[PAGE_SIZE]} onPageChange={(_, next) => setPage(next)} />
      {edited && <OrderDialog order={edited} onSave={save} onClose={() => setEdited(null)} />}
      {dispatching && <DispatchDialog numbers={ticked} onSave={dispatch} onClose={() => setDispatching(false)} />}
      {doomed && (
        <FormDialog title={`Delete ${doomed.number}?`} action="Delete" onSubmit={remove}
          onClose={() => setDoomed(null)}>
          The customer will be told by email.
        </FormDialog>
      )}
    </Paper>
  );
}

function PriceDialog({ product, onSave, onClose }) {
  const { draft, text } = useDraft(product);
  return (
    <FormDialog title={product.name} action="Update" onSubmit={() => onSave(draft)} onClose={onClose}>
      <Field label="Unit price" {...text("price")} />
      <Field label="Allergens" {...text("allergens")} />
    </FormDialog>
  );
}

function Products({ notify }) {
  const [products, done] = useRows("products", notify);
  const [kind, setKind] = useState("Bread");
  const [edited, setEdited] = useState(null);
  const save = async (draft) => {
    const one = await api("PUT", `products/${draft.id}`, draft);
    setEdited(null);
    done(`${one.name} costs £${one.price} and is ${one.sold ? "on sale" : "withdrawn"}`);
  };
  const flip = (product) => save({ ...product, sold: !product.sold });
  return (
    <>
      <Box sx={{ mb: 2 }}>
        <Tabs value={kind} onChange={(_, next) => setKind(next)}>
          <Tab value="Bread" label="Bread" />
          <Tab value="Pastry" label="Pastry" />
        </Tabs>
      </Box>
      <Grid container spacing={2}>
        {products.filter((product) => product.kind === kind).map((product) => (
          <Grid size={4} key={product.id}>
            <Card>
              <CardContent>
                <Typography variant="h6">{product.name}</Typography>
                <Typography color="textSecondary">£{product.price}</Typography>
              </CardContent>
              <CardActions>
                <FormControlLabel label="On sale"
                  control={<Switch checked={product.sold} onChange={() => flip(product)} />} />
                <IconButton aria-label="Change price" onClick={() => setEdited(product)}><Edit /></IconButton>
              </CardActions>
            </Card>
          </Grid>
        ))}
      </Grid>
      {edited && <PriceDialog product={edited} onSave={save} onClose={() => setEdited(null)} />}
    </>
  );
}

function TermsDialog({ customer, onSave, onClose }) {
  const { draft, text, tick } = useDraft(customer);
  return (
    <FormDialog title={customer.name} action="Apply" onSubmit={() => onSave(draft)} onClose={onClose}>
      <Typography variant="overline">Balance</Typography>
      <Typography variant="h5" gutterBottom>£{customer.balance}</Typography>
      <Field label="Payment terms" options={["On delivery", "14 days", "30 days", "60 days"]} {...text("terms")} />
      <FormControlLabel label="Stop deliveries" control={<Switch {...tick("held")} />} />
    </FormDialog>
  );
}

function Customers({ notify }) {
  const [customers, done] = useRows("customers", notify);
  const [edited, setEdited] = useState(null);
  const save = async (draft) => {
    const one = await api("PUT", `customers/${draft.id}`, draft);
    setEdited(null);
    done(`${one.name} pays in ${one.terms}, and deliveries ${one.held ? "are stopped" : "go on"}`);
  };
  return (
    <Paper>
      <List>
        {customers.map((customer) => (
          <ListItem key={customer.id} divider
            secondaryAction={<Button onClick={() => setEdited(customer)}>Credit</Button>}>
            <ListItemText primary={customer.name} secondary={customer.contact} />
          </ListItem>
        ))}
      </List>
      {edited && <TermsDialog customer={edited} onSave={save} onClose={() => setEdited(null)} />}
    </Paper>
  );
}

function ProfileDialog({ account, onSave, onClose }) {
  const { draft, text, tick } = useDraft(account);
  return (
    <FormDialog title="Your details" action="Save" onSubmit={() => onSave(draft)} onClose={onClose}>
      <TextField label="Full name" fullWidth margin="dense" {...text("name")} />
      <TextField label="Email" fullWidth margin="dense" {...text("email")} />
      <FormControlLabel label="Send me the daily digest" control={<Checkbox {...tick("digest")} />} />
    </FormDialog>
  );
}

function AccountMenu({ notify }) {
  const [[account], done] = useRows("account", notify);
  const [anchor, setAnchor] = useState(null);
  const [open, setOpen] = useState(false);
  const save = async (draft) => {
    const one = await api("PUT", "account/1", draft);
    setOpen(false);
    done(`${one.name} gets ${one.digest ? "the digest" : "no digest"} at ${one.email}`);
  };
  return (
    <>
      <IconButton color="inherit" aria-label="account" onClick={(event) => setAnchor(event.currentTarget)}>
        <AccountCircle />
      </IconButton>
      <Menu anchorEl={anchor} open={!!anchor} onClose={() => setAnchor(null)} onClick={() => setAnchor(null)}>
        <MenuItem onClick={() => setOpen(true)}>My account</MenuItem>
        <MenuItem onClick={() => notify("You are signed out")}>Sign out</MenuItem>
      </Menu>
      {open && <ProfileDialog account={account} onSave={save} onClose={() => setOpen(false)} />}
    </>
  );
}

const PAGES = { Orders, Products, Customers };

function Bakery() {
  const [tab, setTab] = useState("Orders");
  const [notice, setNotice] = useState("");
  const Page = PAGES[tab];
  return (
    <>
      <CssBaseline />
      <AppBar position="static">
        <Toolbar>
          <Box sx={{ flexGrow: 1 }}><Typography variant="h6">Calder Wholesale Bakery</Typography></Box>
          <AccountMenu notify={setNotice} />
        </Toolbar>
        <Tabs textColor="inherit" indicatorColor="secondary" value={tab} onChange={(_, next) => setTab(next)}>
          {Object.keys(PAGES).map((name) => <Tab key={name} value={name} label={name} />)}
        </Tabs>
      </AppBar>
      <Container>
        <Box sx={{ my: 2 }}>{notice && <Alert severity="success">{notice}</Alert>}</Box>
        <Page notify={setNotice} />
      </Container>
    </>
  );
}

createRoot(document.getElementById("app")).render(<Bakery />);
