// The bundled drivers ship with patched dependencies (`overrides` in package.json), but their own
// manifests still ask for the old versions. A project that installs keyprobe knows nothing of the
// overrides, so its `npm ci` would refuse the mismatch. This writes them into those manifests.
import { readFileSync, writeFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { overrides } = readJson('package.json');

for (const [folder, { inBundle }] of Object.entries(readJson('package-lock.json').packages)) {
  if (!inBundle) continue;
  const path = `${folder}/package.json`;
  const manifest = readJson(path);
  const overridden = Object.keys(overrides).filter((name) => manifest.dependencies?.[name]);
  for (const name of overridden) manifest.dependencies[name] = overrides[name];
  if (overridden.length > 0) writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
}
