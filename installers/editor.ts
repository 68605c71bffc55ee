import { isDeepStrictEqual } from 'node:util';
import type { JSONPath, Node } from 'jsonc-parser';
import type { JsonObject } from '../lib/base/json.ts';
import { settingsValue } from './settings.ts';
import { append, closingSpace, hasCommentsAround, nodeAt, remove, replace } from './splice.ts';

/** The white space that ended each empty object or array before we filled it, by path. */
export type Blanks = Record<string, string>;

const blankKey = (path: JSONPath): string => `/${path.join('/')}`;

/** Makes each edit twice, in the text and in the parsed value, so that `result` can check the text against the value. */
export class SettingsEditor {
  readonly value: JsonObject;

  constructor(
    private text: string,
    readonly blanks: Blanks,
  ) {
    this.value = settingsValue(text);
  }

  /** Appends to the object or array at `path`, which is made if need be. */
  add(path: JSONPath, value: unknown, key?: string): void {
    const container = nodeAt(this.text, path);
    if (!container) {
      delete this.blanks[blankKey(path)];
      this.add(path.slice(0, -1), key === undefined ? [value] : { [key]: value }, path.at(-1) as string);
      return;
    }
    if (!container.children?.length) this.blanks[blankKey(path)] = closingSpace(this.text, container);
    this.text = append(this.text, container, value, key);
    const parsed = this.valueAt(path);
    parsed[key ?? (parsed.length as number)] = structuredClone(value);
  }

  set(path: JSONPath, value: unknown): void {
    if (isDeepStrictEqual(this.valueAt(path), value)) return;
    this.text = replace(this.text, this.node(path), value);
    this.valueAt(path.slice(0, -1))[path.at(-1) as string] = structuredClone(value);
  }

  /** Removes a member, and with it each container that was made only to hold it. */
  remove(path: JSONPath): void {
    const parentPath = path.slice(0, -1);
    const node = this.node(path);
    const blank = this.blanks[blankKey(parentPath)];
    const isOnlyMember = this.node(parentPath).children?.length === 1;
    if (isOnlyMember && blank === undefined && parentPath.length && !hasCommentsAround(this.text, node)) {
      this.remove(parentPath);
      return;
    }
    this.text = remove(this.text, node, blank);
    const parsed = this.valueAt(parentPath);
    if (Array.isArray(parsed)) parsed.splice(path.at(-1) as number, 1);
    else delete parsed[path.at(-1) as string];
  }

  result(): string {
    if (!isDeepStrictEqual(settingsValue(this.text), this.value))
      throw new Error('the edited settings did not read back as intended, so nothing was written');
    return this.text;
  }

  private node(path: JSONPath): Node {
    return nodeAt(this.text, path) as Node;
  }

  private valueAt(path: JSONPath): JsonObject {
    return path.reduce((value, key) => value[key] as JsonObject, this.value);
  }
}
