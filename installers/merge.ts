import { isDeepStrictEqual } from 'node:util';
import { dig, type JsonObject, listAt } from '../lib/base/json.ts';
import { type Blanks, SettingsEditor } from './editor.ts';
import { isOurHandler } from './handler.ts';
import { handlersIn, type PlacedHandler } from './settings.ts';
import { hasComments } from './splice.ts';

/** What uninstall needs to give back the original bytes. It never holds a setting of the user's. */
export interface Origin {
  /** The file's text if it was blank, null if there was no file. */
  file?: string | null;
  blanks: Blanks;
  /** The permission rules that we added. One that the user had already is not among them. */
  rules?: string[];
}

export interface WantedHook {
  event: string;
  matcher?: string;
  handler: JsonObject;
}

export interface Wanted {
  hooks: WantedHook[];
  /** Each event lists its handlers directly, and not in groups. */
  isFlat?: boolean;
  /** Keys to add at the top level, where they are missing. */
  required?: JsonObject;
  statusLine?: JsonObject;
  rules?: string[];
}

const RULES = ['permissions', 'allow'];

export const ourHandlers = (settings: JsonObject): PlacedHandler[] =>
  handlersIn(settings).filter(({ handler }) => isOurHandler(handler));

/** The handler's group, if it has that to itself. Otherwise the handler. */
const ownPath = ({ path, isAlone }: PlacedHandler) => (isAlone ? path.slice(0, 3) : path);

function removeHandlers(editor: SettingsEditor, handlers: PlacedHandler[]): void {
  // Last first, so that the positions still to be used stay true.
  for (const { path } of handlers.toReversed()) {
    const placed = handlersIn(editor.value).find((other) => isDeepStrictEqual(other.path, path));
    editor.remove(ownPath(placed as PlacedHandler));
  }
}

/** Our earlier hooks are replaced where they stand, since a harness may tie its trust to a hook's position. */
function placeHooks(editor: SettingsEditor, { hooks, isFlat }: Wanted): void {
  let spare = ourHandlers(editor.value);
  for (const { event, matcher, handler } of hooks) {
    const entry = { ...(matcher && { matcher }), ...(isFlat ? handler : { hooks: [handler] }) };
    const earlier = spare.find((placed) => placed.event === event && (placed.isAlone || placed.matcher === matcher));
    spare = spare.filter((placed) => placed !== earlier);
    if (!earlier) editor.add(['hooks', event], entry);
    else if (isFlat || earlier.matcher !== matcher) editor.set(ownPath(earlier), entry);
    else editor.set(earlier.path, handler);
  }
  removeHandlers(editor, spare);
}

export function withHooks(text: string | undefined, wanted: Wanted, known?: Origin): { text: string; origin: Origin } {
  const { required = {}, statusLine, rules = [] } = wanted;
  const editor = new SettingsEditor(text?.trim() ? text : '{}\n', {});
  const isInstalled =
    ourHandlers(editor.value).length > 0 || known?.rules?.some((rule) => listAt(editor.value, ...RULES).includes(rule));
  // Hooks that came with a clone have no install record, so uninstall deletes their file if it holds nothing else.
  const origin: Origin = isInstalled
    ? { ...(known ?? { file: null, blanks: {} }) }
    : { file: text?.trim() ? undefined : (text ?? null), blanks: {} };
  Object.assign(editor.blanks, origin.blanks);
  for (const [key, value] of Object.entries(required)) if (!(key in editor.value)) editor.add([], value, key);
  placeHooks(editor, wanted);
  if (statusLine && editor.value.statusLine === undefined) editor.add([], statusLine, 'statusLine');
  else if (statusLine && isOurHandler(editor.value.statusLine))
    editor.set(['statusLine', 'command'], dig(statusLine, 'command'));
  const newRules = rules.filter((rule) => !listAt(editor.value, ...RULES).includes(rule));
  for (const rule of newRules) editor.add(RULES, rule);
  if (newRules.length) origin.rules = [...new Set([...(origin.rules ?? []), ...newRules])];
  return { text: editor.result(), origin: { ...origin, blanks: editor.blanks } };
}

/** The text without our entries, or undefined when the file should be deleted. */
export function withoutHooks(text: string, origin: Origin, required: JsonObject = {}): string | undefined {
  const editor = new SettingsEditor(text, origin.blanks);
  for (const rule of origin.rules?.toReversed() ?? []) {
    const index = listAt(editor.value, ...RULES).lastIndexOf(rule);
    if (index >= 0) editor.remove([...RULES, index]);
  }
  if (isOurHandler(editor.value.statusLine)) editor.remove(['statusLine']);
  removeHandlers(editor, ourHandlers(editor.value));
  const result = editor.result();
  const holdsMore = Object.keys(editor.value).some((key) => !(key in required)) || hasComments(result);
  if (result === text || origin.file === undefined || holdsMore) return result;
  return origin.file ?? undefined;
}
