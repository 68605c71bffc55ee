import { existsSync } from 'node:fs';
import { type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { errorMessage, Refusal } from '../lib/base/errors.ts';
import { dig, isObject, type JsonObject, listAt } from '../lib/base/json.ts';
import { readRegularFile } from '../lib/files/read.ts';
import { linkTarget } from '../lib/files/replace.ts';
import { BOM, nodeAt, withoutBom } from './splice.ts';

export interface Fault {
  path: JSONPath;
  cause: string;
}

export interface PlacedHandler {
  event: string;
  group: number;
  index: number;
  matcher: unknown;
  handler: JsonObject;
}

export const handlerPath = ({ event, group, index }: PlacedHandler): JSONPath => [
  'hooks',
  event,
  group,
  'hooks',
  index,
];

/** The value of settings that passed `checkSettings`. A missing or blank file holds none. */
export const settingsValue = (text = ''): JsonObject => JSON.parse(text.trim() || '{}');

export function handlersIn(settings: JsonObject): PlacedHandler[] {
  return Object.keys(isObject(settings.hooks) ? settings.hooks : {}).flatMap((event) =>
    listAt(settings, 'hooks', event).flatMap((members, group) =>
      listAt(members, 'hooks').flatMap((handler, index) =>
        isObject(handler) ? [{ event, group, index, matcher: dig(members, 'matcher'), handler }] : [],
      ),
    ),
  );
}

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
  const before = text.slice(0, offset).trimEnd();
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

function shapeFaults({ hooks = {} }: JsonObject): Fault[] {
  if (!isObject(hooks)) return [{ path: ['hooks'], cause: '"hooks" must be an object' }];
  return Object.keys(hooks)
    .filter((event) => !Array.isArray(hooks[event]) || !hooks[event].every(isObject))
    .map((event) => ({ path: ['hooks', event], cause: `"${event}" must be a list of hook groups` }));
}

/** For a harness that ignores a settings file which starts with a byte order mark. */
export const bomFaults = (text: string): Fault[] =>
  text.startsWith(BOM) ? [{ path: [], cause: 'a byte order mark. Save the file as plain UTF-8' }] : [];

/** Refuses, with line and cause, what cannot be edited safely and what `moreFaults` finds. */
export function checkSettings(
  file: string,
  text = '',
  moreFaults: (settings: JsonObject, text: string) => Fault[] = () => [],
): JsonObject {
  if (!text.trim()) return {};
  const errors: ParseError[] = [];
  const root = parseTree(withoutBom(text), errors, { disallowComments: true });
  if (errors[0]) throw refusal(file, text, ...syntaxFault(text, errors[0]));
  if (root?.type !== 'object') throw refusal(file, text, root?.offset ?? 0, 'expected a JSON object, such as {}');
  const repeated = repeatedKey(root, (key) => key === 'hooks' || key === 'statusLine');
  if (repeated) throw refusal(file, text, repeated.offset, `"${repeated.value}" appears twice`);
  const settings = settingsValue(text);
  const [fault] = [...shapeFaults(settings), ...moreFaults(settings, text)];
  if (fault) throw refusal(file, text, nodeAt(text, fault.path)?.offset ?? 0, fault.cause);
  return settings;
}
