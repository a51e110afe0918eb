import { RunStopped } from '../errors.js';
import { countValues, isWhole, type ValueCount } from '../probes/column-values.js';
import { isKey } from '../probes/key-count.js';
import type { Subject } from '../probes/subject.js';
import type { TableReport } from '../result/report.js';
import { readTime } from '../time-format.js';
import { findAlternatives } from './alternatives.js';
import { categorize } from './categories.js';
import { chooseKey } from './choose-key.js';
import { isTime, rankingFor, reasonsFor } from './evidence.js';
import { findHistory, loadColumnOf } from './history.js';
import { findUniquePart, widenKey } from './intended-key.js';
import { explainRepeats, reportKey } from './key-report.js';
import { cautionsFor, listRejected, reportColumn, whyNoKey } from './remarks.js';
import { type Counted, KeySearch, type Ranking } from './search/key-search.js';
import {
  type ColumnFacts,
  type Columns,
  columnSetOf,
  columnsNamed,
  namesOf,
  plainColumns,
  type Survey,
  surveyTable,
  without,
} from './survey.js';

export interface TableOptions {
  /** The names of the tables beside this one, as words. */
  readonly otherTables: readonly (readonly string[])[];
  readonly tolerance: number;
  readonly all?: boolean;
  /** A key that held before, and is counted whatever its rank. */
  readonly formerKey?: readonly string[];
}

/** A table as the search for links needs it. */
export interface ProfiledTable {
  readonly survey: Survey;
  /** The columns that name one entity: the key without its history. */
  readonly businessKey: Columns;
  readonly hasHistory: boolean;
  readonly otherKeys: readonly Columns[];
}

const mostPartitionsShown = 400;
const mostDays = 50_000;

class TableProfiler {
  private readonly search: KeySearch;
  private readonly ranking: Ranking;
  private readonly valueCounts = new Map<ColumnFacts, Promise<ValueCount[]>>();
  private key: Columns = [];

  constructor(
    private readonly survey: Survey,
    private readonly options: TableOptions,
    private readonly report: TableReport,
  ) {
    this.search = new KeySearch(survey, options.tolerance);
    this.ranking = rankingFor(survey);
  }

  async run(): Promise<ProfiledTable> {
    const { search, survey, report } = this;
    const former = columnsNamed(survey, this.options.formerKey ?? []) ?? [];
    try {
      await this.findKey();
      const businessKey = columnsNamed(survey, report.history?.businessKey ?? namesOf(this.key)) ?? [];
      const history = without(this.key, businessKey);
      const [alternatives] = await Promise.all([
        this.findAlternatives(history, former),
        this.describeColumns(),
        this.countPartitions(),
      ]);
      if (this.options.all) await this.listMinimalKeys();
      return {
        survey,
        businessKey,
        hasHistory: history.length > 0,
        otherKeys: alternatives.map((other) => without(other, history)),
      };
    } finally {
      report.rejected = listRejected(search, this.key, former.length > 0 ? [former] : []);
    }
  }

  private record({ columns, count }: Counted, reasons: readonly string[]): void {
    this.key = columns;
    this.report.verdict = isKey(count) ? 'key' : 'broken-key';
    this.report.key = reportKey(this.survey.subject, plainColumns(columns), count, [
      ...reasons,
      ...reasonsFor(this.survey, columns),
    ]);
  }

  private async findKey(): Promise<void> {
    const { search, survey, report } = this;
    let chosen = await chooseKey(search, this.ranking);
    if (!chosen) {
      report.verdict = 'no-key';
      report.reason = whyNoKey(search);
      return;
    }
    this.record(chosen, []);
    const { columns, reasons } = isKey(chosen.count)
      ? await widenKey(search, chosen.columns)
      : { ...chosen, reasons: [] };
    chosen = { columns, count: await search.count(columns) };
    const { history, ...key } = await findHistory(search, chosen, (column) => this.countValues(column));
    this.record(key, reasons);
    report.history = history;
    const part = isKey(key.count) ? await findUniquePart(search, key.columns) : undefined;
    const repeats = await explainRepeats(survey.subject, plainColumns(key.columns), key.count);
    Object.assign(report.key ?? {}, { uniquePart: part && namesOf(part) }, repeats);
  }

  private async findAlternatives(history: Columns, former: Columns): Promise<Columns[]> {
    const { search, survey, ranking, report, key } = this;
    const alternatives = key.length > 0 ? await findAlternatives(search, ranking, key, history) : [];
    const isListed = [key, ...alternatives].some((columns) => columnSetOf(columns) === columnSetOf(former));
    if (former.length > 0 && !isListed && isKey(await search.count(former))) alternatives.push(former);
    report.alternatives = alternatives.map((columns) => ({ columns: namesOf(columns) }));
    if (report.verdict === 'key') report.notes?.push(...cautionsFor(survey, ranking, key, alternatives));
    return alternatives;
  }

  private async describeColumns(): Promise<void> {
    const { survey, report, key } = this;
    await Promise.all(
      survey.columns.map(async (facts) => {
        const isFloatKey = key.includes(facts) && facts.column.type.kind === 'float';
        const whole = isFloatKey ? await isWhole(survey.subject, facts.column) : undefined;
        const format = (await this.hasUnreadableDay(facts)) ? { timeFormat: undefined } : {};
        Object.assign(
          report.columns[facts.position] ?? {},
          { whole },
          format,
          key.includes(facts) ? {} : await categorize(survey, facts),
        );
      }),
    );
    for (const { columns, count } of this.search.counted) {
      const only = columns.length === 1 && report.columns[columns[0]?.position ?? -1];
      if (only) Object.assign(only, { distinct: count.distinct, distinctIsExact: true });
    }
  }

  /** A spec takes its `format` from the report, and one value that the sample missed would stop every build. */
  private async hasUnreadableDay(facts: ColumnFacts): Promise<boolean> {
    const { timeFormat } = facts;
    if (!timeFormat || !isTime(facts) || this.survey.sampledWhole || facts.distinct > mostDays) return false;
    return (await this.countValues(facts)).some(
      ({ value }) => value !== null && readTime(value, timeFormat) === undefined,
    );
  }

  private countValues(column: ColumnFacts): Promise<ValueCount[]> {
    const counts = this.valueCounts.get(column) ?? countValues(this.survey.subject, column.column, mostDays);
    this.valueCounts.set(column, counts);
    return counts;
  }

  private async countPartitions(): Promise<void> {
    const { survey, report } = this;
    const partitions = survey.subject.table.partitionColumns.filter(({ period }) => !period).map(({ name }) => name);
    const column = loadColumnOf(survey) ?? columnsNamed(survey, partitions)?.[0];
    if (column && (partitions.length > 0 || report.history !== null))
      report.partitionRows = (await this.countValues(column)).slice(-mostPartitionsShown);
  }

  private async listMinimalKeys(): Promise<void> {
    const { MinimalKeyList } = await import('./search/minimal-keys.js');
    const list = new MinimalKeyList(this.search);
    try {
      await list.complete();
    } catch (error) {
      list.limit = error instanceof RunStopped ? error.message : 'A query failed.';
      throw error;
    } finally {
      this.report.minimalKeys = list.keys.map(namesOf);
      this.report.minimalKeysPartial = list.limit;
    }
  }
}

/** Finds a table's key. Findings go into `report` as they come, so that a stopped run keeps them. */
export async function profileTable(
  subject: Subject,
  options: TableOptions,
  report: TableReport,
): Promise<ProfiledTable | undefined> {
  const survey = await surveyTable(subject, options.otherTables);
  report.rows = survey.rows;
  report.columns = survey.columns.map(reportColumn);
  if (survey.rows === 0) {
    report.verdict = 'empty';
    if (options.all) report.minimalKeys = [];
    return undefined;
  }
  report.loadColumn = loadColumnOf(survey)?.column.name;
  return new TableProfiler(survey, options, report).run();
}
