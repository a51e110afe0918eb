import type { Engine } from '../../result/report.js';
import type { ColumnChange } from '../plan/stored-table.js';
import type { FaultKind } from '../sql/verdicts.js';

export interface BuildFault {
  readonly kind: FaultKind;
  readonly rows: number;
  readonly message: string;
}

export interface LinkReport {
  /** The built column that holds the parent's key. */
  readonly column: string;
  readonly columns: readonly string[];
  readonly model: string;
  readonly orphanRows: number;
}

export interface RuleReport {
  readonly name: string;
  /** Rows whose code has no label. */
  readonly unlabelledRows?: number;
  /** Rows with a third value in a two-valued column. */
  readonly thirdValueRows?: number;
}

/** Counts are of this load, except `rows`. */
export interface ModelReport {
  readonly name: string;
  /** `valid`: it passed, but another model's fault kept it from being published. */
  readonly status: 'built' | 'valid' | 'failed';
  /** In the table after the build. */
  readonly rows?: number;
  readonly loadedRows: number;
  readonly nullRows: number;
  readonly duplicateRows: number;
  /** Left out by `where`. */
  readonly filteredRows: number;
  /** Left out by `dedupe`. */
  readonly rejectedRows: number;
  /** Further copies of a version that another load date has. */
  readonly repeatedRows: number;
  readonly foreignKeys: readonly LinkReport[];
  readonly columns: readonly RuleReport[];
  /** What this build did to the columns of a table that was already there. */
  readonly changes: readonly ColumnChange[];
  readonly faults: readonly BuildFault[];
}

export interface BuildReport {
  readonly version: 1;
  readonly command: 'build';
  readonly engine: Engine;
  readonly into: string;
  /** After `failed`, every built table is as it was. */
  readonly status: 'built' | 'failed';
  readonly models: readonly ModelReport[];
  readonly warnings: readonly string[];
  readonly cost: { readonly queries: number; readonly seconds: number };
}
