import { connect } from '../../connectors/connect.js';
import type { Column, ConnectOptions, Row, RunSql } from '../../connectors/connection.js';
import { KeyprobeError } from '../../errors.js';
import { type SpecialDay, type SpecialDays, toDateKey, yearsListed } from './special-days.js';

type Kind = SpecialDay['kind'];

const dateHeading = /^(date|day|datekey|(holiday|calendar|cal)date|ds|dt|日期)$/;
const nameHeading = /^(name|holiday|holidayname|description|title|名称|节日|节日名称|节假日|节假日名称)$/;
const kindHeading = /^(kind|type|daytype|类型)$/;

const kindWords: readonly (readonly [RegExp, Kind])[] = [
  [/^(is|是否)?((public|bank)?holiday|off|offday|dayoff|休|休息|休息日|假|放假|假日|假期|节假日)$/, 'holiday'],
  [/^(is|是否)?(work|working|workday|workingday|makeup|makeupday|班|上班|补班|调休上班|工作日)$/, 'working-day'],
];

const fold = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
const kindOf = (word: string): Kind | undefined => kindWords.find(([words]) => words.test(fold(word)))?.[1];

function truthOf(word: string): boolean | undefined {
  if (/^(true|t|yes|y|1|是)$/i.test(word)) return true;
  return /^(false|f|no|n|0|否)$/i.test(word) ? false : undefined;
}

function readDateKey(text: string): number | undefined {
  const [, year, month, day] =
    /^(\d{4})(\d\d)(\d\d)$/.exec(text) ??
    /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T]00:00(?::00(?:\.0+)?)?)?$/.exec(text) ??
    [];
  const isoDate = `${year}-${month?.padStart(2, '0')}-${day?.padStart(2, '0')}`;
  return new Date(isoDate).toJSON()?.startsWith(isoDate) ? toDateKey(isoDate) : undefined;
}

interface Field extends Column {
  readonly values: readonly string[];
}

async function readFields(path: string, options: Pick<ConnectOptions, 'encoding'>): Promise<Field[]> {
  const connection = await connect({ encoding: options.encoding });
  try {
    const run: RunSql = async (sql): Promise<readonly Row[]> => (await connection.query(sql)).rows;
    const [file, ...others] = await connection.locate([path], run);
    if (!file || others.length > 0) throw new KeyprobeError(`${path} is not one file. Name one in calendar.file.`);
    const { columns, relation } = await connection.describe(file, run);
    const { dialect } = connection;
    const texts = columns.map(({ name, type }) => dialect.toText(dialect.name(name), type));
    const rows = await run(`select ${texts.join(', ')} from ${relation}`);
    return columns.map((column, index) => ({ ...column, values: rows.map((row) => row[index]?.trim() ?? '') }));
  } finally {
    await connection.close();
  }
}

/** What a row is, by its `kind` or by yes-or-no columns such as `is_holiday`. Nothing, for an ordinary day. */
function kindReader(fields: readonly Field[], refuse: (cause: string) => never): (row: number) => Kind | undefined {
  const all = (field: Field, read: (word: string) => unknown): boolean =>
    field.values.some(Boolean) && field.values.every((word) => !word || read(word) !== undefined);
  const kinds = fields.find((field) => kindHeading.test(fold(field.name)) || all(field, kindOf));
  if (kinds) {
    return (row) => {
      const word = kinds.values[row] || 'holiday';
      return kindOf(word) ?? refuse(`"${word}" in its column ${kinds.name} is neither holiday nor workday`);
    };
  }
  const flags = fields.filter((field) => kindOf(field.name) && (all(field, truthOf) || /^(is|是否)/i.test(field.name)));
  if (flags.length === 0) {
    const unexplained = fields.find((field) => all(field, truthOf) && new Set(field.values).size > 1);
    return unexplained ? refuse(`it does not say what its column ${unexplained.name} means`) : () => 'holiday';
  }
  return (row) => {
    const said = flags.map(({ name, values }) => {
      const word = values[row] || 'no';
      const truth = truthOf(word) ?? refuse(`"${word}" in its column ${name} is neither yes nor no`);
      return { kind: kindOf(name), truth };
    });
    const affirmed = said.find(({ truth }) => truth)?.kind;
    // A day that is not off is worked, but one that is no holiday may still be a weekend day.
    if (affirmed || said.length > 1 || /holiday|假/i.test(flags[0]?.name ?? '')) return affirmed;
    return said[0]?.kind === 'holiday' ? 'working-day' : 'holiday';
  };
}

/** The days in a user's calendar file: a date, and optionally a name and a kind. */
export async function fileDays(path: string, options: Pick<ConnectOptions, 'encoding'>): Promise<SpecialDays> {
  const refuse = (cause: string): never => {
    throw new KeyprobeError(
      `Cannot use the calendar file ${path}: ${cause}. Give it the header date,name,kind and rows such as 2021-01-01,New Year,holiday or 2021-02-07,,workday.`,
    );
  };
  const fields = await readFields(path, options);
  if (fields.some(({ name }) => readDateKey(name))) refuse('its first line is a date, not a header');
  const dated = fields.filter(({ values }) => values.some(readDateKey));
  if (dated.length > 1) refuse(`it has dates in both ${dated[0]?.name} and ${dated[1]?.name}, not one day a row`);
  const dates = dated[0] ?? fields.find(({ name }) => dateHeading.test(fold(name))) ?? refuse('no column holds dates');
  const others = fields.filter((field) => field !== dates);
  const names = others.find(({ name, values }) => nameHeading.test(fold(name)) && !values.some(truthOf));
  const kindAt = kindReader(others, refuse);

  const days = new Map<number, SpecialDay>();
  for (const [row, text] of dates.values.entries()) {
    if (fields.every(({ values }) => !values[row])) continue;
    const dateKey = readDateKey(text) ?? refuse(`"${text}" in its column ${dates.name} is not a date`);
    const kind = kindAt(row);
    if (!kind) continue;
    if (days.has(dateKey) && days.get(dateKey)?.kind !== kind) refuse(`${text} is both a holiday and a working day`);
    if (!days.has(dateKey)) days.set(dateKey, { kind, dateKey, name: names?.values[row] || undefined });
  }
  if (days.size === 0) refuse('it lists no days');
  return { days: [...days.values()], knownYears: yearsListed([...days.values()]) };
}
