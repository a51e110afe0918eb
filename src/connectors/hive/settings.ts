import { KeyprobeError } from '../../errors.js';
import { ServerError } from './server-error.js';
import type { Session } from './session.js';
import type { HiveUrl } from './url.js';

export type HiveEngine = 'hive' | 'spark';

interface Setting {
  readonly name: string;
  readonly value: string;
  /** What cannot be trusted without it. With neither, a server may refuse it. */
  readonly neededFor?: 'reading' | 'writing';
}

/** Makes Hive answer before it compiles, so that a stall is soon told from work, and compiling can be cancelled. */
const asyncCompile = 'hive.server2.async.exec.async.compile';

const settingsOf: Readonly<Record<HiveEngine, readonly Setting[]>> = {
  hive: [
    // Otherwise count(*), min and max come from statistics, which files added by other tools leave stale.
    { name: 'hive.compute.query.using.stats', value: 'false', neededFor: 'reading' },
    // Otherwise an empty partition counts as a value of its column.
    { name: 'hive.optimize.metadataonly', value: 'false', neededFor: 'reading' },
    // Otherwise count(distinct) may be estimated.
    { name: 'hive.optimize.bi.enabled', value: 'false', neededFor: 'reading' },
    // As text, a result gains a row at each line break in a value.
    { name: 'hive.query.result.fileformat', value: 'SequenceFile', neededFor: 'reading' },
    { name: 'hive.display.partition.cols.separately', value: 'true' },
    { name: 'hive.support.quoted.identifiers', value: 'column' },
    { name: 'hive.materializedview.rewriting', value: 'false' },
    { name: 'hive.server2.thrift.resultset.serialize.in.tasks', value: 'false' },
    { name: asyncCompile, value: 'true' },
    { name: 'hive.local.time.zone', value: 'UTC' },
    { name: 'hive.variable.substitute', value: 'false' },
    { name: 'hive.query.tag', value: 'keyprobe' },
    { name: 'hive.query.name', value: 'keyprobe' },
  ],
  spark: [
    // A TIMESTAMP is an instant, whose text and date depend on the zone.
    { name: 'spark.sql.session.timeZone', value: 'UTC', neededFor: 'writing' },
    { name: 'spark.sql.files.ignoreCorruptFiles', value: 'false', neededFor: 'reading' },
    { name: 'spark.sql.files.ignoreMissingFiles', value: 'false', neededFor: 'reading' },
    { name: 'spark.sql.parser.escapedStringLiterals', value: 'false', neededFor: 'reading' },
    { name: 'spark.sql.parser.quotedRegexColumnNames', value: 'false' },
    { name: 'spark.sql.variable.substitute', value: 'false' },
    // Otherwise DESCRIBE cuts a struct's type short after 25 fields.
    { name: 'spark.sql.debug.maxToStringFields', value: '100000' },
    { name: 'spark.sql.thriftServer.interruptOnCancel', value: 'true' },
  ],
};

export interface SessionSetup {
  readonly engine: HiveEngine;
  /** What opens a session that is like the first. */
  readonly configuration: Readonly<Record<string, string>>;
  readonly compilesBeforeAnswering: boolean;
  readonly whyNotWritable?: KeyprobeError;
}

const configurationKey = (name: string): string => (name === 'hive.server2.proxy.user' ? name : `set:hiveconf:${name}`);

/** The user's own database and settings, none of which may be refused. */
export function requestedConfiguration({ database, settings }: HiveUrl): Record<string, string> {
  const entries = [...settings].map(([name, value]) => [configurationKey(name), value]);
  return { 'use:database': database, ...Object.fromEntries(entries) };
}

async function trySetting(session: Session, { name, value }: Setting, signal?: AbortSignal): Promise<boolean> {
  try {
    await session.run(`set ${name}=${value}`, { signal });
    return true;
  } catch (error) {
    if (error instanceof ServerError) return false;
    throw error;
  }
}

async function holdsAlready(session: Session, { name, value }: Setting, signal?: AbortSignal): Promise<boolean> {
  // Hive answers `name=value` or `name is undefined`; Spark has a column for each.
  const [row = []] = await session.run(`set ${name}`, { signal });
  const answer = row.join('=').toLowerCase();
  return answer === `${name}=${value}`.toLowerCase() || answer.endsWith(' is undefined');
}

/** Learns from the first session which engine this is, and which settings it takes. */
export async function setUp(session: Session, url: HiveUrl, signal?: AbortSignal): Promise<SessionSetup> {
  const engine = /spark/i.test(await session.productName(signal)) ? 'spark' : 'hive';
  const configuration = requestedConfiguration(url);
  let whyNotWritable: KeyprobeError | undefined;
  for (const setting of settingsOf[engine]) {
    const { name, value, neededFor } = setting;
    const chosen = url.settings.get(name);
    if (chosen !== undefined && neededFor && chosen.toLowerCase() !== value.toLowerCase()) {
      throw new KeyprobeError(`Exact results need ${name}=${value}. Leave that setting out of the URL.`);
    }
    if (chosen !== undefined) continue;
    if (await trySetting(session, setting, signal)) configuration[configurationKey(name)] = value;
    else if (neededFor && !(await holdsAlready(session, setting, signal))) {
      whyNotWritable = new KeyprobeError(
        `Exact results need ${name}=${value}, which ${url.label} refuses. Ask its administrator to allow that setting.`,
      );
      if (neededFor === 'reading') throw whyNotWritable;
    }
  }
  const compilesBeforeAnswering = engine === 'hive' && configuration[configurationKey(asyncCompile)] !== 'true';
  return { engine, configuration, compilesBeforeAnswering, whyNotWritable };
}
