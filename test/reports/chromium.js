import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** Starts the Chromium on the PATH. */
export function launchChromium() {
  const find = 'command -v chromium || command -v chromium-browser || command -v google-chrome || true';
  const executablePath = execFileSync('sh', ['-c', find], { encoding: 'utf8' }).trim();
  if (!executablePath) throw new Error('Chromium is not on the PATH. Install it, as with: apt-get install chromium');
  return chromium.launch({ executablePath });
}
