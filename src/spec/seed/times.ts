import { parseColumnType } from '../../dialects/column-type.js';
import type { ColumnReport, TableReport } from '../../result/report.js';
import { timeKindOf } from '../output-columns.js';
import type { ModelHistory } from '../spec-schema.js';
import { namedWith, snakeName, tableStem } from './names.js';

/** How a model tells its entities and their changes apart. */
export interface Grain {
  readonly businessKey: readonly string[];
  readonly history: ModelHistory;
  readonly partition?: string;
  /** Why the history is what it is. */
  readonly evidence: string;
}

const namesUpdate = namedWith(
  '(last|date)?(updated?|modified|modify|modification|changed?|edited|upd)(date|time|at|on)?|[mu]time',
  '更新|修改|变更',
);
const namesRowUpdate =
  /^((last|date|time|gmt|row|record|sys|db|[a-z]{1,2}_|最后|最近|记录)_?){0,3}(upd|modif|chang|edit|[mu]time|更新|修改|变更)/;
const namesLoad = namedWith('etl|load(ed)?|ingest(ed|ion)?|extract(ed)?|sync(ed)?|dw|batch', '加载|同步|抽取');
const namesStart = namedWith(
  'created?|creation|placed|occurred|event|start|begin|ordered|ctime',
  '创建|下单|发生|交易',
);
const namesOtherTime = namedWith(
  'birth(day|date)?|dob|death|due|end|to|until|expir\\w*|required|planned|expected|scheduled|deadline',
  '出生|生日|截止|到期|过期|结束|预计',
);

function kindOf(column: ColumnReport): 'date' | 'timestamp' | undefined {
  return timeKindOf(parseColumnType(column.type), { format: column.timeFormat });
}

/** The columns that give every row a time. */
function fullTimes(table: TableReport): ColumnReport[] {
  return table.columns.filter((column) => column.nulls === 0 && kindOf(column));
}

/** The first word of a table's name, in the singular as far as a prefix needs. */
function subjectOf(table: TableReport): string {
  return tableStem(table.name).split('_')[0]?.replace(/e?s$/, '') ?? '';
}

/** `price_updated_at` follows one column only, and would miss a change to any other. */
function updateTimeOf(table: TableReport, times: readonly ColumnReport[]): string | undefined {
  const isOfRow = (name: string): boolean => {
    const words = snakeName(name);
    return (
      namesRowUpdate.test(words.startsWith(subjectOf(table)) ? words.replace(/^[^_]*_(?=.*_)/, '') : words) ||
      namesRowUpdate.test(words)
    );
  };
  const updates = times.filter(
    ({ name, comment = '' }) =>
      !namesLoad(name) &&
      (namesUpdate(name) ? isOfRow(name) : /^(最后|最近|记录)?(更新|修改)(时间|日期)$/.test(comment)),
  );
  return (updates.find((column) => kindOf(column) === 'timestamp') ?? updates[0])?.name;
}

/** A history that keeps later changes, even where the table shows none today. */
export function chooseGrain(table: TableReport, key: readonly string[]): Grain {
  const times = fullTimes(table);
  const readable = (name: string | undefined): string | undefined =>
    table.columns.find((column) => column.name === name && kindOf(column))?.name;
  const load = times.find(({ name }) => name === (table.history?.loadColumn ?? table.loadColumn))?.name;
  const found = table.history;
  if (found && found.businessKey.length > 0 && readable(found.column)) {
    const evidence = found.kind === 'snapshot' ? 'Each load is a full copy.' : 'An entity has a row per change.';
    return {
      businessKey: found.businessKey,
      history: { kind: found.kind, column: found.column },
      partition: load,
      evidence,
    };
  }
  const beyondLoad = key.filter((name) => name !== load);
  if (load !== undefined && beyondLoad.length > 0 && beyondLoad.length < key.length) {
    const evidence = 'The load date is part of the key.';
    return { businessKey: beyondLoad, history: { kind: 'snapshot', column: load }, partition: load, evidence };
  }
  const partition = beyondLoad.length > 0 ? load : undefined;
  const seen = 'No entity has two rows today.';
  const update = updateTimeOf(
    table,
    times.filter(({ name }) => name !== load && !key.includes(name)),
  );
  if (update !== undefined) {
    const evidence = `${seen} A later change is kept as a version, by its update time.`;
    return { businessKey: key, history: { kind: 'versions', column: update }, partition, evidence };
  }
  const copy = partition === undefined ? "Each day's build keeps a full copy" : 'Each load date is kept';
  const evidence = `${seen} ${copy}; if rows never change, remove history.`;
  return { businessKey: key, history: { kind: 'snapshot', column: partition }, partition, evidence };
}

/** The time at which the event in a row happened, as against when the row was changed or loaded. */
export function eventTimeOf(table: TableReport): string | undefined {
  const bookkeeping = [table.history?.column, table.history?.loadColumn, table.loadColumn];
  const events = fullTimes(table)
    .map(({ name }) => name)
    .filter((name) => !bookkeeping.includes(name) && ![namesUpdate, namesLoad, namesOtherTime].some((is) => is(name)));
  return events.find((name) => snakeName(name).startsWith(subjectOf(table))) ?? events.find(namesStart) ?? events[0];
}
