import { Refusal } from '../../lib/base/errors.ts';
import { restoreDigest } from '../../lib/digest/restore.ts';
import { loadConfig } from '../../lib/home/config.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { adoptChoice, callingSession, noteWorkOn } from '../../lib/session/choice.ts';
import { type SessionContext, sessionSelection } from '../../lib/session/context.ts';
import { newSession } from '../../lib/session/record.ts';
import type { Project } from '../../lib/task/place.ts';
import { isOpen, type Task } from '../../lib/task/task.ts';
import type { Outcome } from './command.ts';

/** The digest that a hook would send to the calling session, or to a new one. */
export async function showDigest(project: Project, named: Task | undefined, budget?: number): Promise<Outcome> {
  const { config, faults } = loadConfig();
  if (faults.length)
    throw new Refusal(`${faults.join('\n')}. Mend it; until then the hooks use the defaults and read no transcripts.`);
  const caller = callingSession(project);
  const session = caller?.record ?? newSession(project, caller?.harness.name ?? '', caller?.id ?? '');
  if (caller) adoptChoice(project, session);
  const context: SessionContext = { project, config, session, command: ownCommand, report: () => {} };
  const selection = named ? { task: named, tasks: [named] } : sessionSelection(context);
  const { text } = await restoreDigest(context, selection, session.owed === 'compact' ? 'compact' : 'startup', budget);
  const { task } = selection;
  if (caller && task && isOpen(task)) noteWorkOn(project, task.id);
  return {
    text: text || 'The only plan here is an unfilled template, so the model is told nothing.',
    json: { task: task?.name ?? null, characters: text.length, bytes: Buffer.byteLength(text), digest: text },
  };
}
