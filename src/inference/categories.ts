import { countValues } from '../probes/column-values.js';
import { isShortened } from '../probes/subject.js';
import type { ColumnReport } from '../result/report.js';
import type { Role } from './meaning/roles.js';
import type { ColumnFacts, Survey } from './survey.js';

export type Category = Pick<ColumnReport, 'category' | 'values'>;

const mostCodes = 20;
const codeRoles: readonly Role[] = ['plain', 'flag', 'identifier'];

function looksCoded({ rows }: Survey, { role, name, column, nulls, distinct, values }: ColumnFacts): boolean {
  if (!codeRoles.includes(role) || name.marker === 'id' || !/^(integer|text|boolean)$/.test(column.type.kind))
    return false;
  return distinct >= 2 && distinct <= mostCodes && rows - nulls >= 1.5 * distinct && !values.some(isShortened);
}

/** Whether a column holds a few codes or just two values, with the values seen. */
export async function categorize(survey: Survey, facts: ColumnFacts): Promise<Category> {
  if (!looksCoded(survey, facts)) return {};
  let values = [...new Set([...facts.values, facts.min ?? [], facts.max ?? []].flat())];
  // The sample of a sorted table misses values. The estimate tells, and only then is the column read again.
  if (facts.distinct > values.length * 1.2) {
    const counts = await countValues(survey.subject, facts.column, mostCodes + 2);
    values = counts.flatMap(({ value }) => value ?? []);
  }
  if (values.length > mostCodes) return {};
  values.sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));
  return { category: values.length === 2 ? 'two-valued' : 'code', values };
}
