import { type JsonObject, stringAt } from '../../base/json.ts';

// Claude Code never deletes a row. After a rewind, the next prompt names an older row as its parent.

/** Whether a row is one of the conversation, and not a notice that stands between two of those. */
export const isSpoken = (row: JsonObject): boolean =>
  (row.type === 'user' || row.type === 'assistant') && !row.isMeta && !isSynthetic(row);

/** Claude Code itself wrote it, in the model's place. */
export const isSynthetic = (row: JsonObject): boolean =>
  row.isApiErrorMessage === true || stringAt(row, 'message', 'model') === '<synthetic>';

/**
 * The rows that no rewind has abandoned. A prompt abandons what lies between it and the last spoken row that it descends
 * from, if another prompt lies there. Real transcripts have gaps in their chains of parents, and a gap abandons nothing.
 */
export function withoutRewound(rows: JsonObject[], isPrompt: (row: JsonObject) => boolean): JsonObject[] {
  if (!rows.some(({ parentUuid }) => parentUuid)) return rows;
  const positions = new Map<unknown, number>();
  const abandoned = new Set<JsonObject>();
  const anchorOf = (position: number): number | undefined => {
    const { parentUuid, subtype } = rows[position] as JsonObject;
    if (parentUuid === null) return subtype === 'compact_boundary' ? undefined : -1;
    const parent = positions.get(parentUuid);
    if (parent === undefined || parent >= position) return undefined;
    return isSpoken(rows[parent] as JsonObject) ? parent : anchorOf(parent);
  };
  let lastPrompt = -1;
  for (const [position, row] of rows.entries()) {
    if (row.uuid) positions.set(row.uuid, position);
    if (!isPrompt(row)) continue;
    const anchor = anchorOf(position) ?? position;
    if (anchor < lastPrompt) for (const passed of rows.slice(anchor + 1, position)) abandoned.add(passed);
    lastPrompt = position;
  }
  return rows.filter((row) => !abandoned.has(row));
}
