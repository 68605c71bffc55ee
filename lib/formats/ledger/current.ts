import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { sectionsNamed } from '../../markdown/sections.ts';
import type { Fact } from '../../task/task.ts';
import { type Fields, readFields } from './fields.ts';
import { isRunning } from './layout.ts';
import { type Standing, standingOf } from './standing.ts';
import { latestLedger } from './streams.ts';

interface Ledger {
  file: string;
  document?: Document;
  fields: Fields;
  standing: Standing;
}

/** Written by a hook before a compaction, from the transcript, and not by the agent. */
const isAutomatic = (file: string): boolean => /auto-handoff/i.test(file);

function readLedger(file: string, notes: Notes): Ledger {
  const document = notes.open(file);
  const fields = readFields(document);
  if (isAutomatic(file)) {
    // The hook that writes these fills them with the same advice every time.
    const advice = sectionsNamed(document, 'suggested next steps')[0];
    const adviceLine = document && advice ? document.lineNumber(advice.heading.start) : Infinity;
    const isOwn = ({ text, line }: Fact): boolean =>
      line < adviceLine && !/^no |auto-?(?:handoff|compact)|context compaction/i.test(text.slice(0, 200));
    fields.goal = fields.goal.filter(isOwn);
    for (const meaning of ['now', 'next'] as const) fields[meaning] = fields[meaning].filter(isOwn);
  }
  return { file, document, fields, standing: standingOf(document, fields) };
}

/** The latest file. An automatic one counts only if it names a step. One that states no goal may take it from another. */
export function currentLedger(files: string[], notes: Notes): Ledger & { unread: string[] } {
  const latest = readLedger(latestLedger(files, notes) ?? '', notes);
  const byAgent = files.filter((file) => !isAutomatic(file));
  const written = isAutomatic(latest.file) ? latestLedger(byAgent, notes) : undefined;
  const earlier = written ? readLedger(written, notes) : undefined;
  const current = earlier && !latest.standing.next ? earlier : latest;
  const running = !current.fields.goal.length && files.find((file) => isRunning(file) && file !== current.file);
  const goal =
    (running && readFields(notes.open(running)).goal[0]) || (current.standing.goal ?? earlier?.standing.goal);
  const unread = earlier ? [current === earlier ? latest.file : earlier.file] : [];
  return { ...current, standing: { ...current.standing, goal }, unread };
}
