import { dig, type JsonObject, listAt } from '../lib/base/json.ts';
import { type Blanks, SettingsEditor } from './editor.ts';
import { isOurHandler } from './handler.ts';
import { handlerPath, handlersIn, type PlacedHandler } from './settings.ts';

/** What uninstall needs to give back the original bytes. It holds white space, never a setting. */
export interface Origin {
  /** The file's text if it was blank, null if there was no file. */
  file?: string | null;
  blanks: Blanks;
}

export interface Wanted {
  /** Our handler for each event. */
  handlers: Record<string, JsonObject>;
  statusLine?: JsonObject;
}

export const ourHandlers = (settings: JsonObject): PlacedHandler[] =>
  handlersIn(settings).filter(({ handler }) => isOurHandler(handler));

function removeHandlers(editor: SettingsEditor, handlers: PlacedHandler[]): void {
  // Last first, so that the positions still to be used stay true.
  for (const placed of handlers.toReversed()) {
    const path = handlerPath(placed);
    const isAlone = listAt(listAt(editor.value, 'hooks', placed.event)[placed.group], 'hooks').length === 1;
    editor.remove(isAlone ? path.slice(0, 3) : path);
  }
}

export function withHooks(
  text: string | undefined,
  { handlers, statusLine }: Wanted,
  known?: Origin,
): { text: string; origin: Origin } {
  const editor = new SettingsEditor(text?.trim() ? text : '{}\n', {});
  const ours = ourHandlers(editor.value);
  // Hooks that came with a clone have no install record, so uninstall deletes their file if it holds nothing else.
  const origin: Origin = ours.length
    ? (known ?? { file: null, blanks: {} })
    : { file: text?.trim() ? undefined : (text ?? null), blanks: {} };
  Object.assign(editor.blanks, origin.blanks);
  const kept = new Set<PlacedHandler>();
  for (const [event, handler] of Object.entries(handlers)) {
    const present = ours.find((placed) => placed.event === event);
    if (present) {
      kept.add(present);
      editor.set(handlerPath(present), handler);
    } else editor.add(['hooks', event], { hooks: [handler] });
  }
  removeHandlers(
    editor,
    ours.filter((placed) => !kept.has(placed)),
  );
  if (statusLine && editor.value.statusLine === undefined) editor.add([], statusLine, 'statusLine');
  else if (statusLine && isOurHandler(editor.value.statusLine))
    editor.set(['statusLine', 'command'], dig(statusLine, 'command'));
  return { text: editor.result(), origin: { ...origin, blanks: editor.blanks } };
}

/** The text without our entries, or undefined when the file should be deleted. */
export function withoutHooks(text: string, { file, blanks }: Origin): string | undefined {
  const editor = new SettingsEditor(text, blanks);
  if (isOurHandler(editor.value.statusLine)) editor.remove(['statusLine']);
  removeHandlers(editor, ourHandlers(editor.value));
  const result = editor.result();
  if (result === text || file === undefined || Object.keys(editor.value).length) return result;
  return file ?? undefined;
}
