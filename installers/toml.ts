import { Refusal } from '../lib/base/errors.ts';
import type { JsonObject } from '../lib/base/json.ts';
import { readText } from './settings.ts';

/** A missing file holds nothing. */
export function readToml(file: string): JsonObject {
  // Loaded on use, so that those who use none of these harnesses do not wait for it.
  const { parse, TomlError } = require('smol-toml') as typeof import('smol-toml');
  try {
    return parse(readText(file)?.replace(/^\ufeff/, '') ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's own message quotes the file, which may hold keys.
    throw error instanceof TomlError ? new Refusal(`${file}:${error.line}: not valid TOML`) : error;
  }
}
