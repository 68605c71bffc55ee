import { parse, TomlError } from 'smol-toml';
import { Refusal } from '../lib/base/errors.ts';
import type { JsonObject } from '../lib/base/json.ts';
import { readText } from './settings.ts';

/** A missing file holds nothing. */
export function readToml(file: string): JsonObject {
  try {
    return parse(readText(file)?.replace(/^\ufeff/, '') ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's own message quotes the file, which may hold keys.
    throw error instanceof TomlError ? new Refusal(`${file}:${error.line}: not valid TOML`) : error;
  }
}
