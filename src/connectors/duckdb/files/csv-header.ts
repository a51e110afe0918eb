import type { CsvRecord } from './csv-records.js';

type Cells = readonly string[];
type CellKind = 'blank' | 'number' | 'time' | 'text';

/** How many records may stand above a header, and how many below it are looked at. */
const reach = 40;

function kindOf(cell = ''): CellKind {
  const text = cell.trim();
  if (text === '') return 'blank';
  if (/^\d{1,4}[-/.]\d\d?[-/.]\d{2,4}([ T]\d.*)?$|^\d{4}[-/]\d\d?[-/]\d$/.test(text)) return 'time';
  return /^[-+]?\d[\d.,]*([eE][-+]\d+)?$/.test(text) ? 'number' : 'text';
}

function filledCount(cells: Cells): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}

export function isBlank({ fields }: CsvRecord): boolean {
  return fields.every((field) => field.trim() === '');
}

/** The most frequent of the counts, the later one on a tie. */
export function commonest(counts: readonly number[]): number | undefined {
  const tally = new Map<number, number>();
  let best: number | undefined;
  for (const count of counts) {
    tally.set(count, (tally.get(count) ?? 0) + 1);
    if (best === undefined || (tally.get(count) ?? 0) >= (tally.get(best) ?? 0)) best = count;
  }
  return best;
}

/** For each cell of a record, the kind that most values below it have. */
function kindsBelow(records: readonly CsvRecord[], index: number): CellKind[] {
  const below = records.slice(index + 1, index + 1 + reach);
  return (records[index]?.fields ?? []).map((_, column) => {
    const kinds = below.map(({ fields }) => kindOf(fields[column])).filter((kind) => kind !== 'blank');
    const isMostly = (kind: CellKind): boolean => kinds.filter((one) => one === kind).length * 2 > kinds.length;
    return kinds.length === 0 ? 'blank' : isMostly('number') ? 'number' : isMostly('time') ? 'time' : 'text';
  });
}

function isValueKind(kind: CellKind | undefined): boolean {
  return kind === 'number' || kind === 'time';
}

/** Whether a word stands above a column of numbers or times. */
function namesValues(cells: Cells, below: readonly CellKind[]): boolean {
  return cells.some((cell, column) => kindOf(cell) === 'text' && isValueKind(below[column]));
}

/** Years and positions are numbers that people do use as column names. */
function isNumberedHeader(numbers: readonly number[]): boolean {
  const [first = 0] = numbers;
  const areYears = numbers.every((number) => Number.isInteger(number) && number >= 1900 && number <= 2100);
  const isRising = numbers.every((number, index) => index === 0 || number > (numbers[index - 1] ?? 0));
  return numbers.length > 1 && isRising && (areYears || (first === 0 && numbers.at(-1) === numbers.length - 1));
}

/** For each cell above a column of numbers or times, whether it is one too. */
function valueFits(cells: Cells, below: readonly CellKind[]): boolean[] {
  const above = cells.flatMap((cell, column) =>
    isValueKind(below[column]) && kindOf(cell) !== 'blank' ? [{ cell, fits: kindOf(cell) === below[column] }] : [],
  );
  const numbers = above.filter(({ fits }) => fits).map(({ cell }) => Number(cell));
  return above.map(({ fits }) => fits && !isNumberedHeader(numbers));
}

/** Whether a record has numbers and times wherever the rows below it do. */
export function looksLikeData(records: readonly CsvRecord[], index: number): boolean {
  const cells = records[index]?.fields ?? [];
  if (!cells.some((cell) => isValueKind(kindOf(cell)))) return false;
  const fits = valueFits(cells, kindsBelow(records, index));
  return fits.length > 0 && fits.every(Boolean);
}

function isRemark([first = '']: Cells): boolean {
  return /^(#|\/\/)|[:：]\s*$/.test(first);
}

/** Whether the records above `index` are a title or export details, and the one at `index` is the header. */
function followsPreamble(records: readonly CsvRecord[], index: number, width: number): boolean {
  const header = records[index]?.fields ?? [];
  const filled = filledCount(header);
  const below = kindsBelow(records, index);
  const used = below.filter((kind) => kind !== 'blank').length;
  const words = header.filter((cell) => kindOf(cell) === 'text').length;
  if (header.length < width - 1 || filled * 2 <= used || words === 0 || isRemark(header)) return false;
  if (valueFits(header, below).includes(true)) return false;

  const above = records.slice(0, index).filter((record) => !isBlank(record));
  const isTitle = ({ fields }: CsvRecord): boolean =>
    filledCount(fields) === 1 && (fields.length === 1 ? /\S[\s:=]\S|[^ -~]/.test(fields.join()) : filled > 2);
  if (width > 1 && filled > 1 && above.every((record) => isTitle(record) || isRemark(record.fields))) return true;

  const previous = records[index - 1];
  const isSetApart = previous !== undefined && isBlank(previous);
  const isNaming = namesValues(header, below);
  if (width === 1) return isSetApart && isNaming;
  const isSlight = ({ fields }: CsvRecord): boolean => {
    if (isRemark(fields) || fields.length < header.length) return true;
    if (isSetApart && isNaming) return filledCount(fields) < filled;
    // `,value` is the header that pandas writes over an index.
    return filledCount(fields) * 2 <= filled && (filled > 2 || fields[0] !== '');
  };
  return above.every(isSlight) && (isSetApart || isNaming);
}

/** The place of the first record of the table: its header, where it has one. */
export function findTableStart(records: readonly CsvRecord[]): number {
  const filled = records.flatMap((record, index) => (isBlank(record) ? [] : [index]));
  const width = commonest(filled.map((index) => records[index]?.fields.length ?? 0)) ?? 1;
  const [first = -1, ...later] = filled.slice(0, reach);
  const cells = records[first]?.fields ?? [];
  if (width > 1 && filledCount(cells) >= width && !isRemark(cells)) return first;
  const found = later.filter((index) => followsPreamble(records, index, width));
  // Export details of two cells can pass for a header, but the real one is then fuller.
  const fullness = (index: number): number => filledCount(records[index]?.fields ?? []);
  const certain = found.filter((index) => namesValues(records[index]?.fields ?? [], kindsBelow(records, index)));
  return certain.sort((a, b) => fullness(b) - fullness(a))[0] ?? found[0] ?? first;
}
