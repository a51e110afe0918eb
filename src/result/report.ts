import type { z } from 'zod';
import type * as schema from './report-schema.js';

export type Engine = z.infer<typeof schema.engine>;
export type Verdict = z.infer<typeof schema.verdict>;
export type Scope = z.infer<typeof schema.scope>;
export type Duplicate = z.infer<typeof schema.duplicate>;
export type KeyReport = z.infer<typeof schema.key>;
export type History = z.infer<typeof schema.history>;
export type ColumnReport = z.infer<typeof schema.column>;
export type ForeignKeyReport = z.infer<typeof schema.foreignKey>;
export type Cost = z.infer<typeof schema.cost>;
export type TableReport = z.infer<typeof schema.table>;
export type Drift = z.infer<typeof schema.drift>;
export type Report = z.infer<typeof schema.report>;
