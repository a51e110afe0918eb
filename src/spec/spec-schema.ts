import { z } from 'zod';
import { nameHint } from './name-hint.js';

// The reader hands over every mapping as a Map and every scalar as the text that was written. So `01` stays `01`,
// names keep their order, and `__proto__` is a name like any other. `meta` tells editors what YAML makes of them.

export const specVersion = 1;

const anyScalar = ['string', 'number', 'boolean'];
const value = z.string().meta({ type: anyScalar });
const text = z.string().min(1, 'It is empty.').meta({ type: anyScalar });

/** A mapping with fixed fields. A field that is left empty counts as absent. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<Readonly<z.output<z.ZodObject<Shape>>>> {
  return z.preprocess(
    (input) => (input instanceof Map ? Object.fromEntries([...input].filter(([, item]) => item !== null)) : input),
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? nameHint(String(issue.keys[0]), Object.keys(shape), 'field', 'this place')
          : undefined,
    }),
  );
}

/** A mapping whose keys are the user's own names. */
function named<Item>(item: z.ZodType<Item>): z.ZodType<ReadonlyMap<string, Item>> {
  return z.map(z.string(), item);
}

/** A list, or its only item. */
function oneOrMore(item: z.ZodType<string>): z.ZodType<readonly string[]> {
  return z
    .preprocess((input) => (typeof input === 'string' ? [input] : input), z.array(item).min(1, 'The list is empty.'))
    .meta({ type: ['array', ...anyScalar] });
}

/** The entries of a mapping that are not left empty. */
function filled<Item>(entries: ReadonlyMap<string, Item | null> | undefined): ReadonlyMap<string, Item> {
  return new Map([...(entries ?? [])].filter((entry): entry is [string, Item] => entry[1] !== null));
}

const maxOrphans = z
  .string()
  .regex(
    /^(\d+|0?\.\d+|\d?\d(\.\d+)?\s*%|100\s*%)$/,
    'Give a number of rows such as 10, or a share such as 1% or 0.01.',
  )
  .transform((limit) => {
    if (!limit.endsWith('%')) return Number(limit);
    const share = Number(`${limit.slice(0, -1).trim()}e-2`);
    return share < 1 ? share : Number.MAX_SAFE_INTEGER;
  })
  .meta({ type: ['number', 'string'], minimum: 0 });

const history = fields({
  kind: z.enum(['versions', 'snapshot']).describe('versions: a row per change. snapshot: a full copy per load.'),
  column: text
    .optional()
    .describe('The update time, or the load date. A snapshot without one takes the day of the build.'),
});

const foreignKey = fields({
  columns: oneOrMore(text).describe("This model's source columns, in the order of the parent's businessKey."),
  model: text.describe('The parent model.'),
  asOf: text.optional().describe("The time at which the parent's version is chosen. Default: the history column."),
  as: text.optional().describe("The stem of the key column. Default: the parent's stem."),
  maxOrphans: maxOrphans.optional().describe('Rows with no parent that are allowed: a number, or a share such as 1%.'),
});

const columnRule = fields({
  type: text.optional().describe("The source column's type. Without it, the type is read from the source."),
  format: text
    .optional()
    .describe(
      'How a time kept as text or a number is spelled: a pattern such as yyyyMMdd, epoch_seconds or epoch_millis.',
    ),
  codes: named(value.nullable()).transform(filled).optional().describe('Code to label. Codes are read as text.'),
  trueWhen: oneOrMore(value).optional().describe('The values that mean true.'),
  expression: text.optional().describe('A cleaning rule in SQL.'),
  name: text.optional().describe("The column's name in the built table."),
  description: value.optional().describe("The column's comment in the built table."),
});

const model = fields({
  source: text.describe('A table, or a file or folder relative to the spec.'),
  sheet: text.optional().describe('The sheet of an xlsx source.'),
  encoding: text.optional().describe('The encoding of a text source, such as gbk.'),
  role: z.enum(['fact', 'dimension']).optional().describe('A label only.'),
  description: value.optional().describe("The built table's comment."),
  businessKey: oneOrMore(text).describe('The source columns that name one entity.'),
  history: history.optional().describe('How changes arrive. Without it, rows never change.'),
  partition: text.optional().describe("The source's load-date column. The built table is partitioned by it."),
  where: text.optional().describe('A row filter in SQL.'),
  dedupe: fields({
    orderBy: oneOrMore(text).describe('SQL sort terms, such as "updated_at desc". The first row of each key is kept.'),
  })
    .optional()
    .describe('Chooses among rows with one key. The others go to a rejects table.'),
  foreignKeys: z.array(foreignKey).readonly().default([]).describe('Links to other models.'),
  columns: named(columnRule.nullable()).optional().transform(filled).describe('Rules by source column.'),
});

export const specSchema = fields({
  version: z
    .literal(String(specVersion), `Write version: ${specVersion}.`)
    .transform(() => specVersion)
    .meta({ type: 'integer', const: specVersion }),
  storage: z.enum(['parquet', 'orc']).optional().describe('The file format of tables built in a warehouse.'),
  calendar: fields({
    country: text.optional().describe('The country whose holidays dim_date marks, such as CN or US.'),
    file: text.optional().describe('Your own calendar file, relative to the spec.'),
    weekend: z
      .array(z.enum(['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday']))
      .readonly()
      .optional()
      .describe("Default: the country's weekend, else saturday and sunday."),
  })
    .optional()
    .describe('Holidays and working days for dim_date.'),
  models: named(model)
    .nullish()
    .transform((models): readonly Model[] => [...(models ?? [])].map(([name, body]) => ({ name, ...body })))
    .describe('The tables to build, by name.'),
});

export type ModelHistory = z.output<typeof history>;
/** `maxOrphans` is a number of rows or, below 1, a share of them. */
export type ForeignKey = z.output<typeof foreignKey>;
export type ColumnRule = z.output<typeof columnRule>;
export type Model = z.output<typeof model> & { readonly name: string };
export type Spec = z.output<typeof specSchema>;
