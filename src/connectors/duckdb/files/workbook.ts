import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { KeyprobeError, messageOf } from '../../../errors.js';
import { resolveName } from '../../../nearest-name.js';
import { listSome } from './column-names.js';
import { quoteField } from './csv-records.js';
import { fileLimits } from './limits.js';
import type { ReadContext } from './read-context.js';
import { writeCopy } from './text-file.js';

/** A number comes as the text that the workbook stores. */
type Cell = string | boolean | Date | { readonly digits: string } | null;

interface Sheet {
  readonly sheet: string;
  readonly data: readonly (readonly Cell[])[];
}

const dayMs = 86_400_000;
const firstDayMs = Date.UTC(1899, 11, 31);

// In a worker, a workbook that unpacks to too much ends with an error, not with a crash, and Ctrl-C is still heard.
const readSheetsScript = `
  const { parentPort, workerData } = require('node:worker_threads');
  require(workerData.library)(workerData.path, { trim: false, parseNumber: (digits) => ({ digits }) })
    .then((sheets) => parentPort.postMessage(sheets));`;

async function readSheets(path: string, signal: AbortSignal): Promise<Sheet[]> {
  const worker = new Worker(readSheetsScript, {
    eval: true,
    execArgv: [],
    workerData: { path, library: createRequire(import.meta.url).resolve('read-excel-file/node') },
    resourceLimits: { maxOldGenerationSizeMb: fileLimits.workbookHeapMegabytes },
  });
  try {
    return (await once(worker, 'message', { signal }))[0];
  } catch (error) {
    signal.throwIfAborted();
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
    throw new KeyprobeError(
      isTooLarge
        ? `${path} unpacks to more than ${fileLimits.workbookHeapMegabytes} MB, the limit for a workbook. Save the sheet as CSV.`
        : `${path} cannot be read as an xlsx workbook (${messageOf(error)}). Unpack it if it is an archive, or save it again as xlsx or CSV.`,
    );
  } finally {
    await worker.terminate();
  }
}

function filledRows({ data }: Sheet, cells: number): number {
  return data.filter((row) => row.filter((cell) => cell !== null).length >= cells).length;
}

/** Without a name, the first sheet that has a table on it, as a cover sheet has not. */
function chooseSheet(sheets: readonly Sheet[], path: string, wanted: string | undefined): Sheet | undefined {
  if (wanted === undefined) {
    return sheets.find((sheet) => filledRows(sheet, 2) > 1) ?? sheets.find((sheet) => filledRows(sheet, 1) > 0);
  }
  const names = sheets.map(({ sheet }) => sheet);
  const byPlace = /^\d+$/.test(wanted) && !names.includes(wanted) ? sheets[Number(wanted) - 1] : undefined;
  return byPlace ?? sheets[names.indexOf(resolveName(wanted, names, 'sheet', path))];
}

/** The library rounds a day's fraction down, which leaves half of all whole seconds a millisecond short. */
function millisecondsOf(date: Date): number {
  return date.getTime() + (date.getUTCMilliseconds() === 999 ? 1 : 0);
}

/** Excel keeps 1.1 as 1.1000000000000001. The shortest text for the same double is what it shows. */
function numberText(digits: string): string {
  return /^-?\d+$/.test(digits) ? digits : String(Number(digits));
}

function cellText(cell: Cell, hasClock: boolean): string {
  if (cell === null) return '';
  if (typeof cell === 'string') return quoteField(cell);
  if (typeof cell === 'boolean') return String(cell);
  if (!(cell instanceof Date)) return numberText(cell.digits);
  const time = millisecondsOf(cell);
  const [day = '', clock = ''] =
    new Date(time)
      .toJSON()
      ?.replace(/(\.000)?Z$/, '')
      .split('T') ?? [];
  // A time of day is stored as a time on the day before the calendar starts.
  if (time < firstDayMs && time >= firstDayMs - dayMs) return clock;
  return hasClock ? `${day} ${clock}` : day;
}

function* csvLines({ data }: Sheet): Generator<string> {
  const hasClock = (data[0] ?? []).map((_, column) =>
    data.some(({ [column]: cell }) => cell instanceof Date && millisecondsOf(cell) % dayMs !== 0),
  );
  const batch = 1000;
  for (let start = 0; start < data.length; start += batch) {
    const rows = data.slice(start, start + batch);
    yield rows
      .map((row) => `${row.map((cell, column) => cellText(cell, hasClock[column] ?? false)).join()}\n`)
      .join('');
  }
}

export async function copySheetAsCsv(path: string, context: ReadContext): Promise<{ copy: string; notes: string[] }> {
  const sheets = await readSheets(path, context.signal);
  const chosen = chooseSheet(sheets, path, context.sheet);
  const others = sheets.filter((sheet) => sheet !== chosen && filledRows(sheet, 1) > 0).map(({ sheet }) => sheet);
  const wasPicked = chosen !== undefined && context.sheet === undefined && others.length > 0;
  return {
    copy: await writeCopy(path, chosen ? csvLines(chosen) : [], context),
    notes: wasPicked ? [`This is the sheet "${chosen.sheet}". Use --sheet for another: ${listSome(others)}.`] : [],
  };
}
