import { existsSync } from 'node:fs';
import { type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { errorMessage, Refusal } from '../lib/base/errors.ts';
import { isObject, type JsonObject, listAt } from '../lib/base/json.ts';
import { readRegularFile } from '../lib/files/read.ts';
import { linkTarget } from '../lib/files/replace.ts';
import { BOM, nodeAt, withoutBom, withoutComments } from './splice.ts';

const EDITED_KEYS = ['hooks', 'statusLine', 'permissions'];

export interface Fault {
  path: JSONPath;
  cause: string;
}

/** What a harness accepts in its settings file. */
export interface Dialect {
  allowsComments?: boolean;
  /** It ignores a file that starts with a byte order mark. */
  rejectsBom?: boolean;
  /** Keys of `hooks` that hold options and not events. */
  hookOptions?: string[];
  /** What in well-formed settings would make the harness ignore the whole file. */
  faults?(settings: JsonObject): Fault[];
}

export interface PlacedHandler {
  event: string;
  /** hooks, the event and a position. For a handler in a group, `hooks` and a second position follow. */
  path: JSONPath;
  matcher: unknown;
  /** No other handler shares its group. */
  isAlone: boolean;
  handler: JsonObject;
}

/** The value of settings that passed `checkSettings`. A missing or blank file holds none. */
export const settingsValue = (text = ''): JsonObject => JSON.parse(withoutComments(text).trim() || '{}');

function handlersOfEntry(entry: unknown, event: string, position: number): PlacedHandler[] {
  if (!isObject(entry)) return [];
  const place = { event, matcher: entry.matcher, path: ['hooks', event, position] };
  if ('type' in entry && !('hooks' in entry)) return [{ ...place, isAlone: true, handler: entry }];
  return listAt(entry, 'hooks').flatMap((handler, index, { length }) =>
    isObject(handler) ? [{ ...place, path: [...place.path, 'hooks', index], isAlone: length === 1, handler }] : [],
  );
}

export const handlersIn = (settings: JsonObject): PlacedHandler[] =>
  Object.keys(isObject(settings.hooks) ? settings.hooks : {}).flatMap((event) =>
    listAt(settings, 'hooks', event).flatMap((entry, position) => handlersOfEntry(entry, event, position)),
  );

/** Undefined for a missing file. Text that is not UTF-8 is refused, since rewriting it would change its bytes. */
export function readText(file: string): string | undefined {
  if (!existsSync(linkTarget(file))) return undefined;
  try {
    const { bytes } = readRegularFile(file);
    const text = bytes.toString();
    if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) throw new Refusal('is not UTF-8 text. Save it as UTF-8');
    return text;
  } catch (error) {
    throw new Refusal(`${file} ${error instanceof Refusal ? '' : 'cannot be read: '}${errorMessage(error)}`);
  }
}

const refusal = (file: string, text: string, offset: number, cause: string): Refusal =>
  new Refusal(`${file}:${text.slice(0, offset).split('\n').length}: ${cause}`);

function syntaxFault(text: string, { error, offset }: ParseError): [number, string] {
  const code = printParseErrorCode(error);
  const before = withoutComments(text.slice(0, offset)).trimEnd();
  if (code === 'InvalidCommentToken') return [offset, 'a comment, which JSON does not allow'];
  if (before.endsWith(',') && /[\]}]/.test(text[offset] ?? ''))
    return [before.length, 'a trailing comma, which JSON does not allow'];
  return [offset, `not valid JSON (${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`];
}

/** A key that appears twice: we would edit the first, and the harness would read the last. */
function repeatedKey(node: Node, matters: (key: string) => boolean): Node | undefined {
  const seen = new Set<string | undefined>();
  for (const child of node.children ?? []) {
    const key: string | undefined = child.type === 'property' ? child.children?.[0]?.value : undefined;
    if (key !== undefined && !matters(key)) continue;
    if (key !== undefined && seen.has(key)) return child.children?.[0];
    seen.add(key);
    const repeated = repeatedKey(child, () => true);
    if (repeated) return repeated;
  }
  return undefined;
}

function shapeFaults({ hooks = {} }: JsonObject, notEvents: string[]): Fault[] {
  if (!isObject(hooks)) return [{ path: ['hooks'], cause: '"hooks" must be an object' }];
  return Object.keys(hooks)
    .filter((event) => !notEvents.includes(event) && !(Array.isArray(hooks[event]) && hooks[event].every(isObject)))
    .map((event) => ({ path: ['hooks', event], cause: `"${event}" must be a list of hook groups` }));
}

function parseSettings(file: string, text = '', allowsComments = false): JsonObject {
  if (!text.trim()) return {};
  const errors: ParseError[] = [];
  const root = parseTree(withoutBom(text), errors, { disallowComments: !allowsComments });
  if (errors[0]) throw refusal(file, text, ...syntaxFault(text, errors[0]));
  if (root?.type !== 'object') throw refusal(file, text, root?.offset ?? 0, 'expected a JSON object, such as {}');
  const repeated = repeatedKey(root, (key) => EDITED_KEYS.includes(key));
  if (repeated) throw refusal(file, text, repeated.offset, `"${repeated.value}" appears twice`);
  return settingsValue(text);
}

/** Refuses, with line and cause, what cannot be edited safely and what the harness would not accept. */
export function checkSettings(file: string, text = '', dialect: Dialect = {}): JsonObject {
  if (!text.trim()) return {};
  const settings = parseSettings(file, text, dialect.allowsComments);
  const [fault] = [...shapeFaults(settings, dialect.hookOptions ?? []), ...(dialect.faults?.(settings) ?? [])];
  if (fault) throw refusal(file, text, nodeAt(text, fault.path)?.offset ?? 0, fault.cause);
  if (dialect.rejectsBom && text.startsWith(BOM))
    throw refusal(file, text, 0, 'a byte order mark. Save the file as plain UTF-8');
  return settings;
}

/** For a file that we read and do not edit. */
export const readSettings = (file: string, { allowsComments }: Dialect): JsonObject =>
  parseSettings(file, readText(file), allowsComments);
