import { z } from 'zod';
import { report } from '../result/report-schema.js';
import { specSchema } from './spec-schema.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

function toJsonSchema(schema: z.core.$ZodType): JsonSchema {
  const { $schema: _, ...body } = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',

    override: ({ zodSchema, jsonSchema }) => {
      // Read-only types, and Maps for mappings, are the reader's affair. The file is plain and may be edited.
      delete jsonSchema.readOnly;
      if (!(zodSchema instanceof z.ZodMap)) return;
      Object.assign(jsonSchema, { type: 'object', additionalProperties: toJsonSchema(zodSchema.valueType) });
    },
  });
  return body;
}

/** The published JSON Schemas, by file name. */
export function jsonSchemas(): Record<string, JsonSchema> {
  const $schema = 'http://json-schema.org/draft-07/schema#';
  return {
    'spec.schema.json': { $schema, title: 'keyprobe model spec', ...toJsonSchema(specSchema) },
    'report.schema.json': { $schema, title: 'keyprobe report', ...toJsonSchema(report) },
  };
}
