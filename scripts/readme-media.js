// Remakes the README's terminal output and its picture of the HTML report, from the fixtures.
// Needs a build, and Chromium on the PATH: node scripts/readme-media.js
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '../test/reports/chromium.js';

const root = fileURLToPath(new URL('..', import.meta.url));

function profile(...args) {
  const options = { cwd: root, encoding: 'utf8', env: { ...process.env, KEYPROBE_DB: '' } };
  return execFileSync(process.execPath, ['bin/keyprobe.js', 'profile', ...args], options);
}

function writeTerminalOutput() {
  const path = join(root, 'README.md');
  const readme = readFileSync(path, 'utf8');
  const place = /(?<=<!-- profile-output -->).*?(?=<!-- \/profile-output -->)/s;
  if (!place.test(readme)) throw new Error('README.md needs <!-- profile-output --> and <!-- /profile-output -->.');
  const output = `\n\`\`\`text\n${profile('fixtures/orders.csv')}\`\`\`\n`;
  writeFileSync(
    path,
    readme.replace(place, () => output),
  );
}

async function writePicture() {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, deviceScaleFactor: 1.5 });
    await page.setContent(profile('fixtures/shop', '--format', 'html'));
    const first = await page.locator('section.table').first().boundingBox();
    const clip = { x: 0, y: 0, width: 1100, height: first.y + first.height + 12 };
    await page.screenshot({ path: join(root, 'docs/images/report.png'), fullPage: true, clip });
  } finally {
    await browser.close();
  }
}

await writePicture();
writeTerminalOutput();
