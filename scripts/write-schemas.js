// Writes the JSON Schemas in schemas/ from the definitions in src/. Run it after `npm run build`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { jsonSchemas } from '../dist/spec/json-schemas.js';

const folder = new URL('../schemas/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [file, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(new URL(file, folder), `${JSON.stringify(schema, null, 2)}\n`);
}
