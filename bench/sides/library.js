import { readFileSync } from 'node:fs';
import { profile } from '../../dist/index.js';

const login = { password: process.env.KEYPROBE_PASSWORD, token: process.env.KEYPROBE_TOKEN };
console.log(JSON.stringify(await profile({ ...JSON.parse(readFileSync(0, 'utf8')), ...login })));
