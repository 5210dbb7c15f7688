// What the four pages share. Each tells the test what its own state is, so that no step can pass on looks alone.

const regions = new Intl.DisplayNames('en', { type: 'region' });
const CODES = 'AL AT BE BG BR CA CH CL DE DK EE ES FI FR GR HR HU IE IS IT JP KE LT LU LV MT MX NL NO NZ PE PL PT RO SE SI SK UA UY';

export const COUNTRIES = CODES.split(' ').map((code) => regions.of(code)).sort();
export const CITIES = ['Bergen', 'New York', 'Oslo', 'Porto', 'Porto Alegre', 'York'];
export const EXTRAS = ['Insurance', 'Express', 'Signature'];
export const CUSTOMERS = [
  { id: 1, name: 'Bolt Inc', status: 'Active' },
  { id: 2, name: 'Acme Ltd UK', status: 'Paused' },
  { id: 3, name: 'Acme Ltd', status: 'Active' },
];
export const byName = (one, other) => one.name.localeCompare(other.name);

export function booked({ country, extras, city, date, wrap, volume }) {
  tell(`booked ${[country, [...extras].sort().join('+'), city, date, wrap, volume].join(', ')}`);
}
