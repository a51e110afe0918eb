import { availableParallelism, cpus, totalmem } from 'node:os';
import { version as duckDbVersion } from '@duckdb/node-api';

const headings = ['suite', 'engine', 'input', 'side', 'seconds', 'ratio', 'queries', 'rows read', 'peak MB', 'heap MB'];

const line = (cells) => `| ${cells.join(' | ')} |`;
const megabytes = (bytes) => (bytes === undefined ? '' : Math.round(bytes / 2 ** 20));

export function printHeading({ scale, repeats, concurrency, files }, servers) {
  const threads = availableParallelism();
  console.log(
    [
      `${cpus()[0]?.model}, ${threads} cores, ${Math.round(totalmem() / 2 ** 30)} GB.`,
      `Node ${process.version}, DuckDB ${duckDbVersion()} on ${threads} threads, HPIValid on 1${servers.map((s) => `, ${s}`).join('')}.`,
      `Scale ${scale}, ${files} files, ${concurrency} queries at once, median of ${repeats}.`,
      '',
      line([...headings, 'result']),
      line([...headings, ''].map(() => '---')),
    ].join('\n'),
  );
}

function ratioOf(run, base) {
  if (!base || run.failure || base.run.failure || (run.capped && base.run.capped)) return '';
  const bound = run.capped ? '> ' : base.run.capped ? '< ' : '';
  return `${bound}${(run.seconds / base.run.seconds).toFixed(2)} × ${base.side}`;
}

function resultOf({ run, agrees, note }) {
  if (run.failure) return 'FAILED';
  if (run.capped) return 'stopped at the cap';
  const verdict = { true: 'agrees', false: 'DISAGREES' }[agrees?.(run.output)];
  return [verdict, note?.(run.output)].filter(Boolean).join('; ');
}

/**
 * Prints one measured side. `base` is the row that its ratio refers to, and `agrees` judges its output, or gives
 * undefined where the other side left nothing to compare with.
 * A failure or a disagreement makes the benchmark exit 1.
 */
export function printRow(suite, engine, row) {
  const { input, side, run, base } = row;
  const result = resultOf(row);
  if (/FAILED|DISAGREES/.test(result)) process.exitCode = 1;
  if (run.failure) console.error(`${input}, ${side}: ${run.failure}`);
  const { queries = '', rowsRead } = run.output?.cost ?? {};
  const seconds = run.failure ? '' : `${run.capped ? '> ' : ''}${run.seconds.toFixed(2)}`;
  const cost = [queries, rowsRead?.toLocaleString('en') ?? '', megabytes(run.peakBytes), megabytes(run.heapBytes)];
  console.log(line([suite, engine, input, side, seconds, ratioOf(run, base), ...cost, result]));
}
