import { extname } from 'node:path';

export const formats = ['table', 'json', 'markdown', 'html', 'junit'] as const;

export type Format = (typeof formats)[number];

const byExtension: Readonly<Record<string, Format>> = {
  '.txt': 'table',
  '.json': 'json',
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.html': 'html',
  '.htm': 'html',
  '.xml': 'junit',
};

/** The format that a file's extension asks for, if it names one. */
export function formatOfPath(path: string): Format | undefined {
  return byExtension[extname(path).toLowerCase()];
}

export interface RenderOptions {
  /** The terminal's width, for `table`. Without it, no line is wrapped. */
  readonly width?: number;
  /** Whether `table` uses colour. */
  readonly color?: boolean;
}
