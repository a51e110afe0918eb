import { printable } from '../../printable.js';
import { counted } from '../../wording.js';
import type { ModelPlan } from '../plan/model-plan.js';
import type { Session } from '../session.js';
import { type Check, type Scan, selectCounts } from '../sql/checks.js';
import { faultOf, limitOf } from '../sql/verdicts.js';
import type { BuildFault } from './build-report.js';

export interface Finding {
  readonly check: Check;
  readonly count: number;
  readonly example?: string;
}

export async function runScans(session: Session, scans: readonly Scan[]): Promise<Finding[]> {
  const checks = scans.flatMap((scan) => scan.checks);
  if (checks.length === 0) return [];
  const [row = []] = await session.run(selectCounts(scans, true));
  const values = [...row];
  return checks.map((check) => ({
    check,
    count: Number(values.shift()),
    example: check.example === undefined ? undefined : (values.shift() ?? undefined),
  }));
}

export function countOf(findings: readonly Finding[], kind: Check['kind']): number {
  return findings.find(({ check }) => check.kind === kind)?.count ?? 0;
}

export function suchAs(example: string | undefined): string {
  return example === undefined ? '' : `, such as "${printable(example.slice(0, 80))}"`;
}

export function faultsIn(plan: ModelPlan, findings: readonly Finding[], noun = 'row'): BuildFault[] {
  const faults = findings.flatMap(({ check, count, example }): BuildFault[] => {
    const fault = faultOf(plan, check);
    const limit = limitOf(check);
    const exceeded = limit > 0 && limit < 1 ? count / countOf(findings, 'rows') > limit : count > limit;
    if (!fault || !exceeded) return [];
    const message = `${plan.model.name} has ${counted(count, noun)} ${fault.what}${suchAs(example)}. ${fault.advice}`;
    return [{ kind: fault.kind, rows: count, message }];
  });
  // A value that could not be read shows up again as a NULL or a repeated key.
  const unread = faults.filter(({ kind }) => kind === 'value');
  return unread.length > 0 ? unread : faults;
}
