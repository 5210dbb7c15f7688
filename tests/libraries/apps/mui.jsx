import {
  Autocomplete, Button, Dialog, DialogActions, DialogContent, DialogTitle, FormControl, FormControlLabel, InputLabel, Menu,
  MenuItem, Select, Slider, Snackbar, Stack, Switch, Tab, Tabs, TextField, Typography,
} from '@mui/material';
import { DataGrid } from '@mui/x-data-grid';
import { DatePicker, LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { booked, CITIES, COUNTRIES, CUSTOMERS, EXTRAS } from './data.js';

function Choice({ label, options, ...props }) {
  return (
    <FormControl>
      <InputLabel id={label}>{label}</InputLabel>
      <Select labelId={label} label={label} {...props}>
        {options.map((option) => <MenuItem key={option} value={option}>{option}</MenuItem>)}
      </Select>
    </FormControl>
  );
}

function Booking({ toast }) {
  const [form, setForm] = useState({ country: 'Spain', extras: ['Express'], city: null, date: null, wrap: false, volume: 20 });
  const set = (name, value) => setForm((old) => ({ ...old, [name]: value }));
  const save = (event) => {
    event.preventDefault();
    booked({ ...form, date: form.date?.format('YYYY-MM-DD') });
    toast('Booking saved');
  };
  return (
    <Stack component="form" spacing={2} sx={{ width: 400, mt: 2 }} onSubmit={save}>
      <Choice label="Country" options={COUNTRIES} value={form.country} onChange={(event) => set('country', event.target.value)} />
      <Choice label="Extras" options={EXTRAS} multiple value={form.extras} onChange={(event) => set('extras', event.target.value)} />
      <Autocomplete options={CITIES} value={form.city} onChange={(_, city) => set('city', city)} renderInput={(params) => <TextField {...params} label="City" />} />
      <DatePicker label="Delivery date" format="YYYY-MM-DD" value={form.date} onChange={(date) => set('date', date)} />
      <FormControlLabel label="Gift wrap" control={<Switch checked={form.wrap} onChange={(_, on) => set('wrap', on)} />} />
      <div>
        <Typography>Volume</Typography>
        <Slider step={5} value={form.volume} onChange={(_, volume) => set('volume', volume)} />
      </div>
      <Button type="submit">Book</Button>
    </Stack>
  );
}

function Customers({ toast }) {
  const [rows, setRows] = useState(CUSTOMERS);
  const [edited, setEdited] = useState(null);
  const [menu, setMenu] = useState(null);
  const actions = ({ row }) => (
    <>
      <Button onClick={() => setEdited(row)}>Edit</Button>
      <Button onClick={(event) => setMenu({ row, anchor: event.currentTarget })}>More</Button>
    </>
  );
  const columns = [
    { field: 'name', headerName: 'Name', width: 200 },
    { field: 'status', headerName: 'Status', width: 150 },
    { field: 'actions', headerName: 'Actions', width: 200, renderCell: actions },
  ];
  const save = () => {
    setRows(rows.map((row) => row.id === edited.id ? edited : row));
    tell(`saved ${edited.id}, ${edited.name}, ${edited.status}`);
    setEdited(null);
    toast('Customer saved');
  };
  const remove = () => {
    setRows(rows.filter((row) => row !== menu.row));
    tell(`deleted ${menu.row.id}`);
    setMenu(null);
  };
  const toggle = <Switch checked={edited?.status === 'Active'} onChange={(_, on) => setEdited({ ...edited, status: on ? 'Active' : 'Paused' })} />;
  return (
    <div style={{ height: 400 }}>
      <DataGrid rows={rows} columns={columns} checkboxSelection disableRowSelectionOnClick />
      <Menu open={!!menu} anchorEl={menu?.anchor} onClose={() => setMenu(null)}><MenuItem onClick={remove}>Delete</MenuItem></Menu>
      <Dialog open={!!edited} onClose={() => setEdited(null)}>
        <DialogTitle>Edit customer</DialogTitle>
        <DialogContent>
          <TextField label="Name" margin="dense" value={edited?.name ?? ''} onChange={(event) => setEdited({ ...edited, name: event.target.value })} />
          <FormControlLabel label="Active" control={toggle} />
        </DialogContent>
        <DialogActions><Button onClick={save}>Save</Button></DialogActions>
      </Dialog>
    </div>
  );
}

function App() {
  const [tab, setTab] = useState(0);
  const [message, toast] = useState('');
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Tabs value={tab} onChange={(_, next) => setTab(next)}><Tab label="Book" /><Tab label="Customers" /></Tabs>
      {tab ? <Customers toast={toast} /> : <Booking toast={toast} />}
      <Snackbar open={!!message} message={message} autoHideDuration={3000} onClose={() => toast('')} />
    </LocalizationProvider>
  );
}

createRoot(document.getElementById('app')).render(<App />);
