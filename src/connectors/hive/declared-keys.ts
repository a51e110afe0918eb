import { KeyprobeError } from '../../errors.js';
import type { Row } from '../connection.js';
import { ServerError } from './server-error.js';

/** Settings for one statement. */
export type Overlay = Readonly<Record<string, string>>;

/** A view may hide a table with constraints, and its reader may have no right to look. */
export type Constraints = 'declared' | 'unknown';

const withoutOptimizer: Overlay = { 'hive.cbo.enable': 'false' };

/**
 * Hive's cost-based optimizer believes a key or NOT NULL that is declared RELY, though nothing enforces it. It drops
 * the GROUP BY or the NULL test, and a broken key looks proven. So statements on such tables go without it.
 */
export class DeclaredKeys {
  private readonly tables = new Map<string, Constraints>();

  note(table: string, constraints: Constraints): void {
    const name = table.toLowerCase();
    if (this.tables.get(name) !== 'declared') this.tables.set(name, constraints);
  }

  async distrust(sql: string, run: (overlay?: Overlay) => Promise<Row[]>): Promise<Row[]> {
    const folded = sql.toLowerCase();
    const named = [...this.tables].filter(([name]) => folded.includes(`\`${name}\``));
    if (named.length === 0) return run();
    try {
      return await run(withoutOptimizer);
    } catch (error) {
      // Some SQL, such as a scalar subquery, compiles only with the optimizer. Nothing has run.
      if (!(error instanceof ServerError && /^\w*(Semantic|Parse)Exception|^Cannot modify/.test(error.message)))
        throw error;
      const [declaring] = named.find(([, constraints]) => constraints === 'declared') ?? [];
      if (declaring === undefined) return run();
      throw new KeyprobeError(
        `${error.message} (${declaring} declares constraints that Hive would take on trust, so it is read with hive.cbo.enable=false. Use constants in place of subqueries.)`,
      );
    }
  }
}
