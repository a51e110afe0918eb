import { printable } from '../printable.js';
import type { Report } from '../result/report.js';
import type { Format, RenderOptions } from './formats.js';

/** JSON.stringify leaves C1 controls and direction overrides raw, and a terminal acts on them. */
function renderJson(report: Report): string {
  return `${JSON.stringify(report, null, 2).replace(/[^\n -~]+/g, printable)}\n`;
}

/** Each renderer is loaded when it is asked for, so that a run pays for one only. */
export async function renderReport(report: Report, format: Format, options: RenderOptions = {}): Promise<string> {
  switch (format) {
    case 'json':
      return renderJson(report);
    case 'markdown':
      return (await import('./markdown/markdown.js')).renderMarkdown(report);
    case 'html':
      return (await import('./html/page.js')).renderHtml(report);
    case 'junit':
      return (await import('./junit.js')).renderJunit(report);
    case 'table':
      return (await import('./terminal/terminal.js')).renderTerminal(report, options);
  }
}
