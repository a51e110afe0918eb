// npm ignores a dependency's `overrides`, so the patched packages must arrive bundled with the drivers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function versionsIn(lockFile, name) {
  const copies = Object.entries(readJson(lockFile).packages).filter(([path]) => path.endsWith(`node_modules/${name}`));
  return new Set(copies.map(([, { version }]) => version));
}

const manifest = resolve('node_modules/keyprobe/package.json');
const { overrides, bundleDependencies } = readJson(manifest);

for (const name of Object.keys(overrides)) {
  const tested = versionsIn(process.argv[2], name);
  assert.ok(tested.size > 0, `${name} is overridden but not used`);
  assert.deepEqual(versionsIn('package-lock.json', name), tested, `${name} is not the version that keyprobe tests`);
}

for (const driver of bundleDependencies) createRequire(manifest)(driver);
