import { parseColumnType } from '../../dialects/column-type.js';
import type { TableReport } from '../../result/report.js';
import { namedWith, snakeName } from './names.js';
import { eventTimeOf } from './times.js';

export type Role = 'fact' | 'dimension';

const namesLabel = namedWith('(first|last|full|user|nick|sur)?name|title|label|address', '名称|姓名|昵称|标题');
const namesEvents =
  /(^|_)(order|invoice|payment|transaction|sale|purchase|shipment|refund|booking|event|log)s?$|(订单|流水|日志|明细|记录)表?$/;
const namesMeasure = namedWith('amount|amt|quantity|qty|total|paid|fee|revenue|units', '金额|数量');

/** A dimension describes things that others point to. A fact records events or ties things together. */
export function chooseRole(table: TableReport, businessKey: readonly string[], isParent: boolean): Role {
  const [, declared] = /(?:^|_)(dim|fact|fct)(?:_|$)/.exec(snakeName(table.name)) ?? [];
  if (declared) return declared === 'dim' ? 'dimension' : 'fact';
  const links = table.foreignKeys.filter((link) => link.table !== table.name);
  const keyedByLinks = businessKey.length > 1 && links.some((link) => businessKey.includes(link.columns[0] ?? ''));
  if (keyedByLinks || namesEvents.test(snakeName(table.name))) return 'fact';
  const has = (isNamed: (name: string) => boolean, kinds: readonly string[]): boolean =>
    table.columns.some(({ name, type }) => isNamed(name) && kinds.includes(parseColumnType(type).kind));
  const measured = has(namesMeasure, ['integer', 'decimal', 'float']);
  const timed = eventTimeOf(table) !== undefined;
  if (measured && timed) return 'fact';
  if (has(namesLabel, ['text']) || (isParent && links.length === 0)) return 'dimension';
  return measured || timed || (!isParent && (links.length > 1 || businessKey.length > 1)) ? 'fact' : 'dimension';
}
