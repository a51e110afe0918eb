import { createHash } from 'node:crypto';
import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { countWhere, parenthesised, select } from './layout.js';

export const anyMark = '[keyprobe:';

/** Fails where a table is there whose comment lacks the mark of the given one, or for `anyMark` any mark. */
export function ownershipGuard(dialect: ModellingDialect, comments: ReadonlyMap<string, string>): string[] {
  const { sql, commentColumn } = dialect.listTables;
  if (commentColumn === undefined) return [];
  const stops = [...comments].map(([name, text], index) => {
    const mark = text.slice(text.lastIndexOf(anyMark));
    const digest = createHash('sha1').update(mark).digest('hex');
    const [isOwn, cause] =
      mark === anyMark
        ? ['mark is not null', 'and keyprobe did not build it. Rename it, or build in another schema.']
        : [
            `${dialect.sha1('mark')} = '${digest}'`,
            'but not as this spec builds it. Run keyprobe build, which applies a change in place.',
          ];
    const foreign = `table_name = ${dialect.string(name.toLowerCase())} and not coalesce(${isOwn}, false)`;
    return `${dialect.stopWhen(`${countWhere(foreign)} > 0`, `${name} exists, ${cause}`)} as table_${index + 1}`;
  });
  const mark = "nullif(regexp_extract(comment, '\\[keyprobe:[^\\]]*\\]'), '') as mark";
  const marks = select(['lower(table_name) as table_name', mark], `from ${parenthesised(sql)} existing`);
  return [select(stops, `from ${parenthesised(marks)} marks`)];
}
