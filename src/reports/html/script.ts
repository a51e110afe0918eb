/** Runs in the page. The report reads in full without it; it adds search, zoom and the theme switch. */
export const script: string = `
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const root = document.documentElement;
root.classList.add('live');

function setDark(dark) {
  root.dataset.theme = dark ? 'dark' : 'light';
  byId('theme').setAttribute('aria-pressed', dark);
}
const darkPreferred = matchMedia('(prefers-color-scheme: dark)');
setDark(darkPreferred.matches);
darkPreferred.addEventListener('change', (event) => setDark(event.matches));
byId('theme').addEventListener('click', () => setDark(root.dataset.theme !== 'dark'));

const search = byId('search');
const lower = (element) => element.textContent.toLowerCase();
const tables = all('section.table').map((section) => ({
  section,
  name: lower(section.querySelector('h2')),
  columns: all('table[aria-label="Columns"] tbody tr', section).map((row) => ({ row, name: lower(row.cells[0]) })),
  listed: document.querySelector('#tables a[href="#' + section.id + '"]')?.closest('tr'),
  drawn: document.querySelector('.entity[data-id="' + section.id + '"]'),
}));

function filter() {
  const wanted = search.value.trim().toLowerCase();
  let shown = 0;
  for (const { section, name, columns, listed, drawn } of tables) {
    const named = name.includes(wanted);
    for (const column of columns) column.row.hidden = !named && !column.name.includes(wanted);
    const keyed = all('dd code', section).some((code) => lower(code).includes(wanted));
    section.hidden = !named && !keyed && columns.every((column) => column.row.hidden);
    if (listed) listed.hidden = section.hidden;
    drawn?.classList.toggle('unmatched', section.hidden);
    if (!section.hidden) shown++;
  }
  root.classList.toggle('searching', wanted !== '');
  byId('matches').textContent = wanted ? shown + ' of ' + tables.length + (tables.length === 1 ? ' table' : ' tables') : '';
}
search.addEventListener('input', () => {
  filter();
  scrollTo(0, 0);
});
function clearSearch() {
  search.value = '';
  filter();
}

addEventListener('keydown', (event) => {
  if (event.key === 'Escape') clearSearch();
  if (event.key === 'Enter' && event.target === search) tables.find(({ section }) => !section.hidden)?.section.focus();
  if (event.key !== '/' || event.target === search) return;
  event.preventDefault();
  search.focus();
});
addEventListener('click', (event) => {
  const target = event.target.closest('a')?.getAttribute('href');
  if (target && byId(target.slice(1)).hidden) clearSearch();
});

const diagram = byId('diagram');
function pickOut(id) {
  const near = new Set([id]);
  for (const link of all('.link', diagram)) {
    const ends = link.dataset.ends.split(' ');
    if (link.classList.toggle('near', ends.includes(id))) for (const end of ends) near.add(end);
  }
  for (const entity of all('.entity', diagram)) entity.classList.toggle('near', near.has(entity.dataset.id));
  diagram.classList.toggle('picking', id !== undefined);
}
for (const type of ['pointerover', 'focusin']) {
  diagram?.parentNode.addEventListener(type, (event) => pickOut(event.target.closest('.entity')?.dataset.id));
}
for (const type of ['pointerleave', 'focusout']) diagram?.parentNode.addEventListener(type, () => pickOut());
for (const button of all('[data-zoom]')) {
  button.addEventListener('click', () => {
    const { zoom } = button.dataset;
    const width = zoom === 'fit' ? 'min(100%, var(--natural))' : diagram.getBoundingClientRect().width * zoom + 'px';
    diagram.style.setProperty('--zoomed', width);
  });
}

let folded = [];
addEventListener('beforeprint', () => {
  folded = all('details:not([open])');
  for (const details of folded) details.open = true;
});
addEventListener('afterprint', () => {
  for (const details of folded) details.open = false;
});
`;
